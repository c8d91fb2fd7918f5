import { DeeploopError } from "../base/errors.ts";
import { approvedPlan } from "../plan/run-plan.ts";
import type { Limits } from "../plan/schema.ts";
import type { Run } from "../store/run.ts";
import { readStanding, releaseSession, updateState } from "../store/standing.ts";
import { monotonicSeconds, moveTo, type State } from "../store/state.ts";
import { vacateSession } from "./control.ts";
import { keepAwake } from "./keep-awake.ts";
import { assertState } from "./select.ts";
import { limitsOf, reachedLimit, targetMet } from "./stop-rule.ts";

export interface Resumption {
  /** The session that takes the run over, null for none; left out, it stays with the one it has. */
  session?: string | null;
  /** Limits that the user has agreed to raise. */
  limits?: Partial<Limits>;
}

/** Sets a run running, and extends one that has finished. The caller then performs a "recover" job. */
export function resumeRun(run: Run, { session, limits }: Resumption = {}): State {
  const { plan } = approvedPlan(run);
  const before = readStanding(run).state;
  assertState(before, "running", "paused", "finished");
  const raised = { ...before.limits, ...limits };
  const reached = before.state === "finished" && reachedLimit(plan, { ...before, limits: raised });
  if (reached) {
    const cure = `Raise it with \`deeploop resume --${reached.option} <more>\`.`;
    throw new DeeploopError("limit", `"${run.tag}" cannot go on. ${reached.reason} ${cure}`);
  }
  if (session) vacateSession(session, run);
  const resumed = updateState(run, ({ state, digest }) => {
    const session_id = session === undefined ? state.session_id : session;
    if (session_id !== state.session_id) releaseSession(run, state.session_id);
    const passed_target = targetMet(plan, state) ? plan.metric.target : state.passed_target;
    const extension = state.state === "finished" ? { extended_at: digest?.rows ?? 0, final: null, passed_target } : {};
    return {
      ...moveTo("running", null, null),
      ...extension,
      session_id,
      limits: raised,
      counted_at: monotonicSeconds(),
    };
  });
  keepAwake(run, limitsOf(plan, resumed).time);
  return resumed;
}
