import { hasTickets, voidTickets } from "../../plan/tickets.ts";
import { deeploopCommand } from "../../shell/plain-command.ts";
import { attachmentOf, drivenRun } from "../attachment.ts";
import { checkpointFor } from "../checkpoint-hook.ts";
import type { HookInput, HookReply, Permission } from "../hook.ts";
import { notePresence } from "../presence.ts";
import { commandPermission } from "./commands.ts";
import { filePermission } from "./files.ts";
import { PLAIN_FORM, refuseWaiting, wouldWait } from "./waiting.ts";

const ASKS_FOR_CONSENT = /(^|[;&|(\n])\s*deeploop +(start|merge|drop|approve)\b/;

/** A ticket is for one call. A subagent's calls may come while the user is still reading the prompt. */
export function expireTickets({ session_id, agent_id }: HookInput): undefined {
  if (!agent_id) voidTickets(session_id);
}

async function permissionFor(input: HookInput): Promise<Permission | undefined> {
  const attachment = attachmentOf(input.session_id);
  const line = input.tool_name === "Bash" ? String(input.tool_input?.command) : "";
  if (/\bdeeploop\b/.test(line)) {
    const command = deeploopCommand(line, input.cwd);
    if (/\bdeeploop['"]? /.test(line)) notePresence(input.session_id);
    if (command) return commandPermission(command, input, attachment !== undefined);
    // It would cost the user a prompt, and then fail for want of a ticket.
    if (attachment && ASKS_FOR_CONSENT.test(line)) return { decision: "deny", reason: PLAIN_FORM };
  }
  if (!attachment) return undefined;
  const { run, driving } = attachment;
  if (run && driving && wouldWait(input, run) && !checkpointFor(input)) return refuseWaiting(run);
  return filePermission(input, attachment);
}

export async function beforeTool(input: HookInput): Promise<HookReply> {
  return { permission: await permissionFor(input) };
}

/** Claude Code is about to wait for the user, who may be asleep. */
export function beforePrompt(input: HookInput): HookReply | undefined {
  const run = drivenRun(input.session_id);
  if (!run || checkpointFor(input)) return undefined;
  const ownQuestion = input.tool_name === "Bash" && deeploopCommand(input.tool_input?.command, input.cwd);
  if (ownQuestion && hasTickets(input.session_id)) return undefined;
  return { permission: refuseWaiting(run) };
}
