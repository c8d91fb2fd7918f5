import { reportError } from "../base/errors.ts";
import type { Run } from "../store/run.ts";
import { readStanding, type Standing } from "../store/standing.ts";
import type { State } from "../store/state.ts";
import { holderOf } from "./perform.ts";

type Public =
  "state" | "code" | "reason" | "since" | "experiments" | "anchor" | "best" | "session_id" | "waiting" | "final";

/** A run as `status --json` shows it. */
export interface RunStatus extends Pick<State, Public | "tag" | "base" | "elapsed" | "tokens" | "dollars"> {
  baseline: number | null;
  metric: string | null;
  worktree: string;
  branch: string;
  /** What is being measured now. */
  activity: string | null;
  /** Work was cut short, as by a kill, and `resume` will carry it on. */
  interrupted: boolean;
  /** Brings back the session that drives the run. */
  resume_command: string | null;
}

export function statusOf(run: Run, { state, digest }: Standing = readStanding(run)): RunStatus {
  const holder = holderOf(run);
  const {
    tag,
    code,
    reason,
    since,
    experiments,
    base,
    anchor,
    best,
    session_id,
    waiting,
    elapsed,
    tokens,
    dollars,
    final,
  } = state;
  return {
    ...{ tag, state: state.state, code, reason, since, experiments, base, anchor, best, session_id },
    ...{ waiting, elapsed, tokens, dollars, final, worktree: run.worktree, branch: run.branch },
    baseline: digest?.baseline.value ?? null,
    metric: digest?.baseline.metric ?? null,
    activity: holder ? holder.activity?.text || "Measuring" : null,
    // The runner may have ended since the state was read.
    interrupted: !holder && state.in_flight !== null && readStanding(run).state.in_flight !== null,
    resume_command: session_id && state.state !== "merged" ? `claude --resume ${session_id}` : null,
  };
}

/** For a list, where one run's damaged records must not hide the others. */
export function statusOrFault(
  run: Run,
): RunStatus | (Pick<RunStatus, "tag" | "state" | "code" | "reason"> & { fault: true }) {
  try {
    return statusOf(run);
  } catch (error) {
    const { code, message } = reportError(error);
    return { tag: run.tag, state: "paused", code, reason: message, fault: true };
  }
}
