import type { Scope } from "../code/tree.ts";
import { type Rules, wordsOf } from "../rules.ts";
import type { CallReading } from "./calls.ts";
import type { Check, Step } from "./steps.ts";

/** Whether a call was a check, given the steps made while it ran. */
export function checkOfCall(
  reading: CallReading,
  definition: Scope | undefined,
  inside: Step[],
  rules: Rules,
): Check | undefined {
  const { check, asksForJudgement, verb } = reading;
  const program = inside.filter((step) => step.role === "check").find((step) => step.seesWorld);
  const within = inside.reduce((all, { bit }) => all | bit, 0n);
  const base = { role: "check", form: "call", definition, within, signal: check?.signal ?? program?.signal } as const;
  if (!inside.some((step) => step.role === "model")) {
    return (
      check && {
        ...base,
        sure: check.sure,
        byModel: false,
        seesWorld: check.sure || check.runs || program !== undefined,
      }
    );
  }
  // `repairAndBuild` makes an attempt and checks it, so its result is the check's.
  const [, second] = wordsOf(verb).split(/ (?:and|then) /);
  const last = inside.findLast((step) => step.role === "model" || (step.role === "check" && step.form === "call"));
  if (second && (rules.says("check", second) || rules.says("probe", second)) && last?.role === "check") {
    return { ...base, sure: last.sure, byModel: last.byModel };
  }
  if (check?.sure) return { ...base, sure: true, byModel: !program };
  // `agent.run` and `execute_task` ask a model to do the work, not to judge it.
  const mayJudge = asksForJudgement || (check && !rules.says("ask", verb) && !/exec|apply|build/i.test(verb));
  return mayJudge && !rules.says("revise", verb) ? { ...base, sure: false, byModel: true } : undefined;
}

/** Whether a value is a check's result, given its name and the steps that it comes from. */
export function checkOfValue(name: string, sources: Step[], rules: Rules): Check | undefined {
  const sure = rules.says("finding", name);
  if (!sure && !rules.says("outcome", name)) return undefined;
  const last = sources.findLast((step) => step.role === "model" || (step.role === "check" && step.form === "call"));
  return { role: "check", form: "value", sure, byModel: last?.role !== "check" || last.byModel };
}

export const CAUGHT_ERROR: Check = { role: "check", form: "error", sure: true, byModel: false };
export const COMPLAINT: Check = { role: "check", form: "complaint", sure: true, byModel: false };
