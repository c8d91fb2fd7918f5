import { type Binding, type Run, runAt } from "../store/run.ts";
import { armSession, readArmed } from "../store/sessions.ts";
import type { HookInput } from "./hook.ts";

/** A session's tie to deeploop: it has a run, or was asked to draft one. */
export interface Attachment {
  run: Run | undefined;
  /** The run is running, so that nobody may be there to answer a prompt. */
  driving: boolean;
}

export function attachmentOf(session: string): Attachment | undefined {
  const binding = readArmed<Binding>(session, "run");
  if (binding) return { run: runAt(binding, binding.tag), driving: binding.driving };
  return readArmed(session, "draft") ? { run: undefined, driving: false } : undefined;
}

/** The session's run, while it is running. */
export function drivenRun(session: string): Run | undefined {
  const attachment = attachmentOf(session);
  return attachment?.driving ? attachment.run : undefined;
}

/** From the moment that a skill which drafts is called, drafting needs no prompt. */
export function noteDrafting({ session_id, command_name, tool_name, tool_input }: HookInput): undefined {
  const skill = tool_name === "Skill" ? tool_input?.skill : command_name;
  if (/^(deeploop|deeploop:deeploop|deeploop:govern)$/.test(String(skill))) armSession(session_id, "draft", {});
}
