import { existsSync } from "node:fs";
import { renderBrief } from "../loop/brief.ts";
import { allowSleep } from "../loop/keep-awake.ts";
import { resumeRun } from "../loop/resume.ts";
import { boundRun } from "../loop/select.ts";
import type { Run } from "../store/run.ts";
import { disarmSession } from "../store/sessions.ts";
import { readStanding, type Standing, updateState } from "../store/standing.ts";
import { drivenRun } from "./attachment.ts";
import { type HookInput, type HookReply, isUsersPrompt } from "./hook.ts";
import { notePresence } from "./presence.ts";

/** The session's run. A note that has outlived its run, or lost it to another session, is removed. */
function ownRun(session: string): (Standing & { run: Run }) | undefined {
  const run = boundRun(session);
  const standing = run && existsSync(run.mirror) ? readStanding(run) : undefined;
  if (run && standing?.state.session_id === session) return { ...standing, run };
  disarmSession(session, "run");
  return undefined;
}

/** SessionStart: after a resume or a compaction, the model may know nothing of its run. */
export function briefOnStart({ session_id, source }: HookInput): HookReply | undefined {
  const own = ownRun(session_id);
  if (!own) return undefined;
  notePresence(session_id);
  const { run, state, digest } = own;
  if (state.state !== "running") {
    const next = state.state === "paused" ? "resume" : "merge";
    const standing = `The deeploop run "${run.tag}" is ${state.state}. ${state.reason}`;
    return {
      context: `${standing} \`deeploop status\` shows it. Run \`deeploop ${next}\` when the user wants that.`,
      notice: source === "resume" ? `${standing} Next: /deeploop ${next}` : undefined,
    };
  }
  const context = digest ? renderBrief(run) : "deeploop is measuring a baseline. End your turn to get the result.";
  if (source === "resume") resumeRun(run);
  return { context };
}

/** UserPromptSubmit: what the user types is answered, and the loop goes on. */
export function adviseOnPrompt(input: HookInput): HookReply | undefined {
  const own = isUsersPrompt(input) ? ownRun(input.session_id) : undefined;
  if (own?.state.state === "paused") {
    const advice = "Do what the user asks. Only if they want the run to go on, run `deeploop resume`.";
    return { context: `The deeploop run "${own.run.tag}" is paused. ${advice}` };
  }
  if (own?.state.state !== "running") return undefined;
  // A turn spent on an answer is not an idle one.
  updateState(own.run, ({ state }) => (state.idle_turns > 0 ? { idle_turns: 0 } : undefined));
  return {
    context:
      `The deeploop run "${own.run.tag}" goes on after you answer. If the user is giving it a direction, record that ` +
      'with `deeploop steer "<their words>"`. If they want it to stop for now, or want other work done, run ' +
      "`deeploop pause`. If they want it ended, run `deeploop finish`.",
  };
}

/** SessionEnd: the run stays with its session, for `claude --resume`. */
export function leaveOnEnd({ session_id }: HookInput): undefined {
  disarmSession(session_id, "draft");
  const run = drivenRun(session_id);
  if (run) allowSleep(run);
}
