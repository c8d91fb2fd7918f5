import { existsSync } from "node:fs";
import type { Run } from "../store/run.ts";
import { readStanding, releaseSession, updateState } from "../store/standing.ts";
import { moveTo, type State } from "../store/state.ts";
import { allowSleep } from "./keep-awake.ts";
import { boundRun } from "./select.ts";

/** Well within Claude Code's own cap of 8 continuations. */
const IDLE_TURNS_TO_PAUSE = 4;

/** Pauses a running run; any other stays as it is. An experiment under way is still recorded. */
export function pauseRun(run: Run, code = "user", reason = "It was paused on request."): State {
  allowSleep(run);
  return updateState(run, ({ state }) => (state.state === "running" ? moveTo("paused", code, reason) : undefined));
}

/** Counts a turn that brought nothing to measure, and pauses the run after a few in a row. */
export function noteIdleTurn(run: Run): State {
  const state = updateState(run, ({ state }) => ({ idle_turns: state.idle_turns + 1 }));
  const reason = `${state.idle_turns} turns in a row brought no new edit in the worktree.`;
  return state.idle_turns < IDLE_TURNS_TO_PAUSE ? state : pauseRun(run, "idle", reason);
}

/** Records why the model is held up, such as by a rate limit, or with null that it no longer is. */
export function setWaiting(run: Run, reason: string | null): State {
  return updateState(run, ({ state: { waiting } }) => {
    if (reason === null) return waiting ? { waiting: null } : undefined;
    return { waiting: { reason, since: waiting?.since ?? new Date().toISOString() } };
  });
}

/** Adds to what the run has spent. The next row carries it. */
export function addUsage(run: Run, { tokens = 0, dollars = 0 }: { tokens?: number; dollars?: number }): State {
  return updateState(run, ({ state }) => ({ tokens: state.tokens + tokens, dollars: state.dollars + dollars }));
}

/** A session drives one run. This lets go of any other, which is paused. */
export function vacateSession(session: string, next: Run): void {
  const other = boundRun(session);
  if (!other || other.mirror === next.mirror || !existsSync(other.mirror)) return;
  if (readStanding(other).state.session_id !== session) return;
  pauseRun(other, "session", `Its session went on to the run "${next.tag}".`);
  updateState(other, () => ({ session_id: null }));
  releaseSession(other, session);
}
