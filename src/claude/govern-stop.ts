import { existsSync, realpathSync } from "node:fs";
import { DeeploopError } from "../base/errors.ts";
import { describeBest, describeState, ENDINGS } from "../govern/describe.ts";
import { endTask, taskOfSession } from "../govern/session.ts";
import type { TurnResult } from "../govern/turn.ts";
import { type HookInput, type HookReply, othersAreEditing } from "./hook.ts";

/** After each turn of a governed task: keeps Claude working while the error falls, and lets go when it does not. */
export async function governStop(input: HookInput): Promise<HookReply | undefined> {
  const task = taskOfSession(input.session_id);
  if (!task || othersAreEditing(input)) return undefined;
  if (!overlaps(input.cwd, task.repository))
    return standAside(`The task belongs to ${task.repository}, not ${input.cwd}.`);
  try {
    const { takeTurn } = await import("../govern/turn.ts");
    const result = await takeTurn(task, input.stop_hook_active === true);
    return result && replyTo(result);
  } catch (error) {
    if (error instanceof DeeploopError) return standAside(error.message);
    throw error;
  }
}

/** A session that merely exits can be resumed, task and all. One that was cleared has forgotten the work. */
export function governOnEnd({ session_id, reason }: HookInput): undefined {
  const task = reason === "clear" ? taskOfSession(session_id) : undefined;
  if (task) endTask(task, "Its conversation was cleared.");
}

function standAside(cause: string): HookReply {
  return { notice: `deeploop: this turn was not governed. ${cause}` };
}

/** A hook's folder follows `cd`, may have been deleted, and may be a project that holds several checkouts. */
function overlaps(cwd: string, repository: string): boolean {
  const [here, there] = [`${existsSync(cwd) ? realpathSync(cwd) : cwd}/`, `${repository}/`];
  return here.startsWith(there) || there.startsWith(here);
}

function replyTo({ task, nearStall, output }: TurnResult): HookReply {
  const standing = `deeploop: ${describeState(task)}`;
  const summary = `${standing} ${describeBest(task)}`;
  // A /goal may ask for more than the verifier checks, so at the target it has the last word.
  if (task.code === "target") return { notice: summary };
  if (task.code) {
    // Claude Code's streamed output carries a notice, but not the reason for a halt.
    const halt = `deeploop ended the turn: ${ENDINGS[task.code]}. A /goal, if set, is paused; /goal clear ends it.`;
    return { notice: summary, halt };
  }

  const [before, last] = task.turns.slice(-2);
  if (last?.state === null) return { notice: `${summary} With no number, Claude may stop; the next edit is verified.` };
  if (!last?.verified && !before?.verified) {
    return { notice: `${summary} Nothing changed in two turns, so Claude may stop; the next edit is verified.` };
  }
  const advice = last?.verified
    ? "Keep working: fix the next cause, then end your turn to have it verified. Do not weaken the checks."
    : "This turn changed no file. Keep working; or, if you need the user, say so and end your turn again.";
  const lines = [standing, advice];
  if (last?.value !== task.best?.value) lines.push(describeBest(task));
  if (nearStall) lines.push("The task ends soon unless it beats its best. Try a different approach.");
  if (output) lines.push("", "The verifier's output ends:", output);
  return { context: lines.join("\n") };
}
