import type { Check, ModelCall, Step } from "./steps.ts";
import type { Trace } from "./trace.ts";

export interface Feedback {
  /** The check that best describes the loop's verifier. */
  check: Step<Check>;
  model: Step<ModelCall>;
}

const FORMS: Check["form"][] = ["call", "error", "value", "complaint"];

export const modelsOf = ({ steps }: Trace): Step<ModelCall>[] => steps.filter((step) => step.role === "model");

/** The checks of the loop's own, the most telling first. */
export function checksOf({ steps, deciding }: Trace): Step<Check>[] {
  const rank = (check: Step<Check>): number =>
    (check.form === "call" && !check.sure && !(check.bit & deciding) ? 100 : 0) +
    FORMS.indexOf(check.form) * 10 +
    check.depth * 3 +
    (check.bit & deciding ? 0 : 4) +
    (check.sure ? 0 : 2) +
    (check.byModel ? 1 : 0);
  const checks = steps.filter((step) => step.role === "check").filter((check) => !check.inner && check.depth <= 2);
  const nested = checks.reduce((all, check) => all | (check.sure ? (check.within ?? 0n) : 0n), 0n);
  return checks.sort((a, b) => rank(a) + (a.bit & nested ? 5 : 0) - rank(b) - (b.bit & nested ? 5 : 0));
}

/** The test of a verify-revise loop: a check of one round's attempt reaches a model call of the next. */
export function findFeedback(trace: Trace): Feedback | undefined {
  const { steps, deciding } = trace;
  const models = modelsOf(trace);
  const checks = checksOf(trace);
  const bitsOf = (some: Step[]): bigint => some.reduce((all, { bit }) => all | bit, 0n);
  const outputsBefore = (pass: number): bigint => bitsOf(models.filter((model) => model.pass < pass));
  const judging = checks.reduce((all, check) => all | (check.byModel && check.sure ? (check.within ?? 0n) : 0n), 0n);
  const people = bitsOf(steps.filter((step) => step.role === "person"));
  const usesTools = steps.some((step) => step.role === "tool" && !step.inner);
  // Tool results and a person's words also go round to the model, errors and all, so such a loop needs plainer proof.
  const isConversation = usesTools || models.some((model) => model.inputs & people);

  /** What holds of a check in one round holds of the same code in the other. */
  const inAnyRound = (check: Step<Check>, holds: (same: Step<Check>) => bigint): boolean =>
    checks.some(
      (same) =>
        same.scope === check.scope && same.line === check.line && same.name === check.name && holds(same) !== 0n,
    );
  const outputs = bitsOf(models);

  const feeds = (check: Step<Check>, model: Step<ModelCall>): boolean => {
    if (!(model.inputs & check.bit)) return false;
    const decides = inAnyRound(check, ({ bit }) => bit & deciding);
    const isPlain = check.sure && check.form === "call";
    if (isConversation && !(isPlain && decides && check.depth <= 1)) return false;
    if (!decides && (!check.sure || model.bit & judging)) return false;
    // Below the loop's own code there are checks of all sorts, such as of settings and permissions.
    if (check.depth > 0 && !(check.depth === 1 ? decides || isPlain : decides && isPlain)) return false;
    if (check.depth > 0 && check.byModel && !check.sure) return false;
    // An error that escapes from an inner loop is that loop's business.
    if (
      check.form === "error" &&
      models.some(({ inner, pass, bit }) => inner && pass === check.pass && bit & check.inputs)
    )
      return false;
    const seesAttempt = inAnyRound(check, ({ inputs, within = 0n }) => inputs & outputs & ~within);
    const seesWorld = (check.seesWorld ?? false) && (decides || check.signal !== undefined);
    if (check.pass < model.pass) return seesAttempt || seesWorld;
    // The check comes first in the round, and judges what the round before left.
    const isFirst = !models.some(
      (other) => other.pass === check.pass && other.bit < check.bit && !(other.bit & (check.within ?? 0n)),
    );
    return isFirst && ((check.inputs & outputsBefore(check.pass)) !== 0n || (seesWorld && decides));
  };

  for (const check of checks) {
    const model = models.find((candidate) => feeds(check, candidate));
    if (!model) continue;
    // A variable named `errors` shows the feedback, but the call that filled it is the verifier.
    const isSource = (other: Step<Check>) =>
      other.bit & check.inputs && other.sure && FORMS.indexOf(other.form) < FORMS.indexOf(check.form);
    return { check: checks.find(isSource) ?? check, model };
  }
  return undefined;
}
