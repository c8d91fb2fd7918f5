import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { retryDelay } from "../agents/backoff.ts";
import { PASSING_ERRORS } from "../agents/claude/api.ts";
import { readNote, writeNote } from "../store/files.ts";
import type { Run } from "../store/run.ts";
import { drivenRun } from "./attachment.ts";
import type { HookInput, HookReply } from "./hook.ts";

/** Other errors, such as an expired login, wait for the user. */
const WORTH_WAKING = [...PASSING_ERRORS, "max_output_tokens"];

/** Holds the id of the one hook process that may wake the session. */
const alarmFile = (run: Run): string => join(run.mirror, "alarm.json");

/**
 * StopFailure: an API error ends the turn with no Stop. This hook runs in the background, waits twice as long as the
 * outage has lasted, and then wakes the session, unless something else has.
 */
export async function waitOutOutage({ session_id, error = "unknown" }: HookInput): Promise<HookReply | undefined> {
  const run = drivenRun(session_id);
  if (!run) return undefined;
  const { setWaiting } = await import("../loop/control.ts");
  const passing = WORTH_WAKING.includes(error);
  const next = passing ? "deeploop keeps trying again" : "mend that, then type anything in Claude Code";
  const { waiting } = setWaiting(run, `Claude's turn ended on an API error (${error}); ${next}.`);
  writeNote(alarmFile(run), process.pid);
  if (!waiting) return undefined;
  if (!passing) return void (await (await import("../loop/notify.ts")).notify(run, "question", waiting.reason));
  await sleep(retryDelay(2 * (Date.now() - Date.parse(waiting.since))));
  if (readNote(alarmFile(run)) !== process.pid || !drivenRun(session_id)) return undefined;
  return { wake: `An API error cut your turn short. The deeploop run "${run.tag}" is still going: carry on with it.` };
}

/** A tool call or the end of a turn shows that the model answers again. */
export async function endOutage({ session_id }: HookInput): Promise<undefined> {
  const run = drivenRun(session_id);
  if (!run || !existsSync(alarmFile(run))) return;
  rmSync(alarmFile(run), { force: true });
  (await import("../loop/control.ts")).setWaiting(run, null);
}

/** SessionStart: a resumed window would wait for the user to type. `claude -p` comes with a prompt of its own. */
export function wakeOnResume({ session_id }: HookInput): HookReply | undefined {
  const run = process.env.CLAUDE_CODE_SESSION_ATTENDED === "1" ? drivenRun(session_id) : undefined;
  return run && { wake: `The session is back, and the deeploop run "${run.tag}" is still going: carry on with it.` };
}
