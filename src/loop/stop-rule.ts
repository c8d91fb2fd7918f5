import { formatDuration, formatValue, plural } from "../base/format.ts";
import { type Reading, read } from "../convergence/optimisation.ts";
import type { Limits, Plan } from "../plan/schema.ts";
import type { Digest } from "../store/digest.ts";
import type { State } from "../store/state.ts";

export interface StopReason {
  code: "target" | "stall" | "limit" | "user";
  reason: string;
}

/** The plan's limits, or those that the user has raised above them. */
export function limitsOf({ limits }: Plan, { limits: raised }: State): Limits {
  const higher = (name: keyof Limits): number | undefined =>
    limits[name] === undefined ? raised[name] : Math.max(limits[name], raised[name] ?? 0);
  const [experiments = 0, time = 0] = [higher("experiments"), higher("time")];
  return { experiments, time, tokens: higher("tokens"), dollars: higher("dollars") };
}

/** The limit that has been reached, with the option of `resume` that raises it. */
export function reachedLimit(plan: Plan, state: State): { option: keyof Limits; reason: string } | undefined {
  const { experiments, time, tokens = Infinity, dollars = Infinity } = limitsOf(plan, state);
  const checks: [keyof Limits, boolean, string][] = [
    ["experiments", state.experiments >= experiments, plural(experiments, "experiment")],
    ["time", state.elapsed >= time, formatDuration(time)],
    ["tokens", state.tokens >= tokens, `${tokens} tokens`],
    ["dollars", state.dollars >= dollars, `$${dollars}`],
  ];
  const [option, , limit] = checks.find(([, reached]) => reached) ?? [];
  return option && { option, reason: `It reached the limit of ${limit}.` };
}

export function targetMet(plan: Plan, { target_check: check, anchor, passed_target }: State): boolean {
  const { target } = plan.metric;
  return check?.met === true && check.anchor === anchor && check.target === target && passed_target !== target;
}

export function readingOf(plan: Plan, state: State, digest: Digest): Reading {
  return read(digest.progress, { preset: plan.convergence, targetMet: targetMet(plan, state) });
}

/** Why the run should end now, if it should. */
export function stopReason(plan: Plan, state: State, digest: Digest): StopReason | undefined {
  if (targetMet(plan, state)) {
    return {
      code: "target",
      reason: `It met the target of ${formatValue(plan.metric.target ?? 0)}, and that was confirmed.`,
    };
  }
  const reading = readingOf(plan, state, digest);
  if (reading.stop) return { code: "stall", reason: reading.reason };
  const limit = reachedLimit(plan, state);
  return limit && { code: "limit", reason: limit.reason };
}
