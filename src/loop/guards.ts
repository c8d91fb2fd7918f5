import { formatChange, formatPercent, formatValue } from "../base/format.ts";
import { type Guard, isVoted, needsValue } from "../evals/schema.ts";
import { checkBound } from "../verdict/bound.ts";
import { calibrate } from "../verdict/calibrate.ts";
import { noWorse } from "../verdict/no-worse.ts";
import type { Knowledge } from "../verdict/types.ts";
import { readCalibration, writeCalibration } from "./calibration.ts";
import { lastLines } from "./evidence.ts";
import { blame, environmentFault, type Finding, orBlame } from "./finding.ts";
import { Breakdown, type Pair } from "./pair.ts";

/** A failed guard is run again on both sides for as long as this, within these counts, to tell flaky from broken. */
const RETRIES = { seconds: 20, fewest: 1, most: 5 };

interface GuardCheck {
  value: number | null;
  finding?: Finding;
}

/** Builds the candidate and runs the guards in order: the finding for the first step that fails, if any. */
export async function checkCandidate(pair: Pair): Promise<Finding | undefined> {
  if (pair.engine.plan.build) {
    const built = await pair.attempt("build", "candidate");
    if (built instanceof Breakdown) return blame(pair, built);
  }
  for (const [step, guard] of pair.engine.plan.guards.entries()) {
    if (isVoted(guard)) continue;
    pair.engine.progress(`Running the guard "${guard.name}"`);
    const result = await orBlame(pair, () =>
      needsValue(guard) ? checkValue(pair, step, guard) : checkPass(pair, step),
    );
    const { value, finding } = "status" in result ? { value: null, finding: result } : result;
    pair.evidence.details.guards.push({ name: guard.name, passed: !finding, value, reason: finding?.reason ?? "" });
    if (finding) return finding;
  }
  return undefined;
}

/** Votes cost tokens or the user's attention, so these guards see only a candidate that would otherwise be kept. */
export async function checkVotedGuards(pair: Pair): Promise<Finding | undefined> {
  for (const [step, guard] of pair.engine.plan.guards.entries()) {
    if (!isVoted(guard)) continue;
    const { putToVote } = await import("./votes/poll.ts");
    const verdict = await putToVote(pair, step, guard, "no-worse");
    const passed = verdict.outcome === "yes";
    const reason = passed ? "" : `${pair.nameOf(step)} did not pass: ${verdict.reason}.`;
    pair.evidence.details.guards.push({ name: guard.name, passed, value: verdict.change, reason });
    if (!passed) return { status: verdict.outcome === "no" ? "rejected" : "inconclusive", code: "guard", reason };
  }
  return undefined;
}

async function checkPass(pair: Pair, step: number): Promise<GuardCheck> {
  const first = await pair.attempt(step, "candidate");
  if (!(first instanceof Breakdown)) return { value: null };
  if (first.step !== step || first.failure.code === "timeout") throw first;

  const affordable = Math.floor(RETRIES.seconds / (2 * first.failure.seconds));
  const rounds = Math.min(RETRIES.most, Math.max(RETRIES.fewest, affordable));
  let [anchorPassed, candidatePassed] = [false, false];
  let anchorFailure: Breakdown | undefined;
  for (let round = 0; round <= rounds && !(anchorPassed && anchorFailure); round++) {
    const control = await pair.attempt(step, "anchor", round === 0 ? first.request : {});
    if (control instanceof Breakdown) anchorFailure = control;
    else anchorPassed = true;
    if (anchorFailure || candidatePassed || round === rounds) continue;
    candidatePassed = !((await pair.attempt(step, "candidate", first.request)) instanceof Breakdown);
  }
  if (anchorFailure) {
    const how = anchorPassed ? "on the anchor too, and passed there another time: it is flaky" : undefined;
    return { value: null, finding: environmentFault(anchorFailure, how) };
  }
  const output = lastLines(first.failure.output);
  const finding: Finding = candidatePassed
    ? { status: "inconclusive", code: "flaky", reason: `${first.message}, then passed: it is flaky.`, output }
    : { status: "rejected", code: "guard", reason: `${first.message}.`, output };
  return { value: null, finding };
}

export async function checkValue(pair: Pair, step: number, guard: Guard): Promise<GuardCheck> {
  const knowledge = await knowledgeOf(pair, step, guard);
  const failed = (outcome: "no" | "inconclusive", value: number, bound: string): GuardCheck => {
    const how = outcome === "no" ? "" : ", and noise hid whether it holds";
    const reason = `${pair.nameOf(step)} measured ${formatValue(value)}${bound}${how}.`;
    return { value, finding: { status: outcome === "no" ? "rejected" : "inconclusive", code: "guard", reason } };
  };
  if (guard.max_worse !== undefined) {
    const procedure = noWorse(pair.settings(guard.direction ?? "lower"), knowledge, guard.max_worse);
    const { outcome, value, change } = await pair.with({ anchor: pair.base }).decide(step, procedure);
    const bound = `, ${formatChange(change)} than the base, against a limit of ${formatPercent(guard.max_worse)} worse`;
    return outcome === "yes" ? { value } : failed(outcome, value, bound);
  }
  let value: number | null = null;
  for (const [name, bound, direction] of [
    ["maximum", guard.max, "lower"] as const,
    ["minimum", guard.min, "higher"] as const,
  ]) {
    if (bound === undefined) continue;
    const check = await pair.decide(step, checkBound(pair.settings(direction), knowledge, bound));
    if (check.outcome !== "yes") return failed(check.outcome, check.value, ` against a ${name} of ${bound}`);
    value = check.value;
  }
  return { value };
}

/** A bounded guard's noise is learned on the base, when it is first needed. */
async function knowledgeOf(pair: Pair, step: number, guard: Guard): Promise<Knowledge> {
  const { run } = pair.engine;
  const key = JSON.stringify([pair.base, pair.engine.loaded.method, guard]);
  const known = readCalibration(run)?.guards?.[key];
  if (known) return known;
  const onBase = pair.with({ anchor: pair.base, candidate: pair.base });
  const learned = await onBase.decide(step, calibrate(pair.settings(guard.direction ?? "lower")));
  writeCalibration(run, { guards: { ...readCalibration(run)?.guards, [key]: learned } });
  return learned;
}
