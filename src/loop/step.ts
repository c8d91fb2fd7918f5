import { existsSync } from "node:fs";
import { approvedPlan } from "../plan/run-plan.ts";
import type { Run } from "../store/run.ts";
import { readStanding, releaseSession } from "../store/standing.ts";
import type { State } from "../store/state.ts";
import { noteIdleTurn } from "./control.ts";
import type { Outcome } from "./job.ts";
import { Lane } from "./lane.ts";
import { awaitOutcome, perform } from "./perform.ts";
import { stopReason } from "./stop-rule.ts";

export interface Stepped {
  /** What happened that the model has not been told, in order. Each is given out once. */
  outcomes: Outcome[];
  /** The run afterwards; undefined if its start failed, which leaves no run. */
  state: State | undefined;
}

/**
 * Moves a run on at the end of a turn: waits for a measurement under way, measures new edits, finishes the run if it is
 * due, or counts an idle turn. A run that is not running is only asked for news.
 */
export async function step(run: Run, session: string, hypothesis: string): Promise<Stepped> {
  const earlier = await awaitOutcome(run);
  const outcomes: Outcome[] = earlier ? [earlier] : [];
  if (!existsSync(run.mirror)) {
    releaseSession(run, session);
    return { outcomes, state: undefined };
  }
  const { state, digest } = readStanding(run);
  if (state.state !== "running" || state.session_id !== session) return { outcomes, state };

  const { plan, method } = approvedPlan(run);
  const edited = await new Lane(run).hasEdits();
  const tried = edited ? await perform(run, { kind: "try", hypothesis }) : undefined;
  if (tried && tried.error?.code !== "no_edit" && tried.error?.code !== "not_running") outcomes.push(tried);
  else if (
    digest?.baseline.patch !== method ||
    state.in_flight ||
    state.applied < digest.rows ||
    stopReason(plan, state, digest)
  ) {
    const recovered = await perform(run, { kind: "recover" });
    if (recovered?.error) outcomes.push(recovered);
  }
  const isNews = (outcome: Outcome): boolean =>
    !outcome.error && !(outcome.kind === "try" && outcome.result.duplicate_of !== undefined);
  const now = readStanding(run).state;
  return { outcomes, state: now.state === "running" && !outcomes.some(isNews) ? noteIdleTurn(run) : now };
}
