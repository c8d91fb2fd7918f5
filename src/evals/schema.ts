import * as z from "zod";
import { choice } from "../base/choice.ts";
import { duration } from "../base/duration.ts";
import { describeJudge } from "../judge/config.ts";
import { fraction } from "./fields.ts";
import {
  type Conflict,
  commandMode,
  diffMode,
  judgeMode,
  type ModeSpec,
  modeConflict,
  testsMode,
  userMode,
  type VotedSpec,
} from "./modes.ts";

const direction = choice(["lower", "higher"]);
const metricKeys = {
  direction,
  target: z.number().optional(),
  min_gain: fraction.optional(),
  budget: duration.optional(),
};
const guardKeys = {
  direction: direction.optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  max_worse: fraction.optional(),
};
/** More votes are always better, so a voted metric need not say so. */
const votedMetricKeys = { ...metricKeys, direction: direction.default("higher") };

const unknownMode = {
  error: (issue: z.core.$ZodRawIssue) =>
    issue.code === "invalid_union" ? 'expected "command", "tests", "judge", "diff" or "user"' : undefined,
};

function withMode(written: unknown): unknown {
  if (typeof written !== "object" || written === null || Array.isArray(written)) return written;
  const { mode = "command" } = written as { mode?: unknown };
  return { ...written, mode: typeof mode === "string" ? mode.trim().toLowerCase() : mode };
}

function report(conflict: Conflict | undefined, context: z.RefinementCtx): void {
  if (conflict) context.addIssue({ code: "custom", path: [conflict[0]], message: conflict[1] });
}

const metricModes = z.discriminatedUnion(
  "mode",
  [
    commandMode.extend(metricKeys),
    testsMode.extend(metricKeys),
    diffMode.extend(metricKeys),
    judgeMode.extend(votedMetricKeys),
    userMode.extend(votedMetricKeys),
  ],
  unknownMode,
);
const guardModes = z.discriminatedUnion(
  "mode",
  [
    commandMode.extend(guardKeys),
    testsMode.extend(guardKeys),
    diffMode.extend(guardKeys),
    judgeMode.extend(guardKeys),
    userMode.extend(guardKeys),
  ],
  unknownMode,
);

export type Metric = z.output<typeof metricModes>;
export type Guard = z.output<typeof guardModes>;
export type EvalSpec = Metric | Guard;

export const metricSchema = z.preprocess(
  withMode,
  metricModes.superRefine((metric, context) => report(modeConflict(metric) ?? metricConflict(metric), context)),
);
export const guardSchema = z.preprocess(
  withMode,
  guardModes.superRefine((guard, context) => report(modeConflict(guard) ?? guardConflict(guard), context)),
);

function metricConflict(metric: Metric): Conflict | undefined {
  if (!isVoted(metric)) return undefined;
  if (metric.direction === "lower") return ["direction", 'must be "higher" where votes decide'];
  return metric.min_gain === undefined ? undefined : ["min_gain", "has no meaning where votes decide"];
}

function guardConflict(guard: Guard): Conflict | undefined {
  const bound = (["min", "max", "max_worse"] as const).find((key) => guard[key] !== undefined);
  if (isVoted(guard)) return bound && [bound, "has no meaning where votes decide: the guard passes unless voted worse"];
  if (guard.max_worse !== undefined) {
    if (bound !== "max_worse") return ["max_worse", `cannot be used with "${bound}": write two guards`];
    if (!guard.direction) return ["direction", 'is missing, and "max_worse" needs it'];
  }
  if ((guard.min ?? -Infinity) > (guard.max ?? Infinity)) return ["min", 'is above "max"'];
  const reads =
    guard.mode === "command"
      ? guard.pattern || guard.json_path || guard.file || guard.wall_time
      : guard.mode === "diff" || (guard.mode === "tests" && guard.coverage);
  return (reads || guard.direction) && !bound
    ? ["max", 'is missing: a guard that reads a value needs "min", "max" or "max_worse"']
    : undefined;
}

/** Whether the eval must give a number: a metric or a bounded guard that votes do not decide. */
export function needsValue(spec: EvalSpec): boolean {
  if (isVoted(spec)) return false;
  const { min, max, max_worse } = spec as Guard;
  return (min ?? max ?? max_worse) !== undefined || spec.direction !== undefined;
}

/** Whether a judge or the user compares two commits, so that neither has a value of its own. */
export function isVoted<Spec extends ModeSpec>(spec: Spec): spec is Spec & VotedSpec {
  return spec.mode === "judge" || spec.mode === "user" || (spec.mode === "diff" && spec.rubric !== undefined);
}

/** Whether load on the machine can move the value. Undefined when only the baseline can tell. */
export function isTimed(spec: EvalSpec): boolean | undefined {
  if (spec.mode !== "command" || !needsValue(spec)) return false;
  return spec.wall_time || undefined;
}

export function commandsOf(spec: EvalSpec): string[] {
  return spec.mode !== "diff" && spec.command ? [spec.command] : [];
}

/** What the user approves: the exact commands, and whatever leaves the machine. One line each. */
export function describeEval(spec: EvalSpec): string[] {
  const lines = commandsOf(spec);
  const shown = "files" in spec && spec.files ? [spec.files.join(", ")] : [];
  const subject = [...lines.map(() => "its output"), ...shown].join(" and ");
  if (spec.mode === "user") return [...lines, `shows you ${subject}, and asks: ${spec.question}`];
  if (spec.mode === "judge") return [...lines, `sends ${subject} to ${describeJudge(spec.judge)}`];
  if (spec.mode !== "diff") return lines;
  if (spec.rubric) return [`sends the diff to ${describeJudge(spec.judge)}`];
  return [`counts ${(spec.measure ?? "matches").replace("_", " ")} in ${spec.paths?.join(", ") ?? "the repository"}`];
}
