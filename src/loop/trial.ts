import { formatValue } from "../base/format.ts";
import { measuresCoverage } from "../evals/modes.ts";
import { type EvalSpec, isVoted } from "../evals/schema.ts";
import { additionsBetween } from "../evals/scrutiny/additions.ts";
import type { Objection } from "../evals/scrutiny/objection.ts";
import { withdrawCheckpoint } from "../store/checkpoint.ts";
import type { Estimate, Knowledge } from "../verdict/types.ts";
import type { Step } from "./bench.ts";
import { type Finding, orBlame } from "./finding.ts";
import { checkCandidate, checkVotedGuards } from "./guards.ts";
import { isBetter, isNoWorse } from "./metric.ts";
import type { Pair } from "./pair.ts";
import { checkCopying } from "./scrutiny/copying.ts";
import { isTooGood, secondLook } from "./scrutiny/second-look.ts";
import { trackTests } from "./scrutiny/suites.ts";

/**
 * Judges a candidate that is within its scope: build, guards, the metric, then the checks that only a winner needs. A
 * simplification names its `reference`, the last anchor that was a real gain, so that a series of them cannot let the
 * metric creep.
 */
export async function runTrial(pair: Pair, knowledge: Knowledge, reference?: string): Promise<Finding> {
  const { plan, run } = pair.engine;
  withdrawCheckpoint(run);
  const rest = async (): Promise<Finding> => {
    const lostByGuard = await firstLoss(pair, [...plan.guards.entries()]);
    if (lostByGuard) return { status: "rejected", ...lostByGuard };
    const finding = await weigh(pair, knowledge, reference);
    const won = finding.status === "keep" && finding.estimate;
    const objection = (await firstLoss(pair, [["metric", plan.metric]])) ?? (won && (await scrutinise(pair, won)));
    if (objection) return { status: "rejected", ...objection };
    return (won && (await checkVotedGuards(pair))) || finding;
  };
  return (await checkCandidate(pair)) ?? orBlame(pair, rest);
}

async function weigh(pair: Pair, knowledge: Knowledge, reference: string | undefined): Promise<Finding> {
  const againstAnchor = knowledge.deterministic || reference === pair.commits.anchor;
  const estimate = await (reference === undefined
    ? isBetter(pair, knowledge)
    : isNoWorse(againstAnchor ? pair : pair.with({ anchor: reference }), knowledge, againstAnchor));
  const { outcome, anchorValue, low, high } = estimate;
  // The machine drifts, so the change may not square with the value that the anchor had when it was kept.
  const beside = low !== high && !isVoted(pair.engine.plan.metric);
  const reason = `${estimate.reason}${beside ? ` Beside it, the anchor measured ${formatValue(anchorValue)}.` : ""}`;
  if (outcome === "inconclusive") return { status: "inconclusive", code: "noise", reason, estimate };
  if (outcome === "no") return { status: "discard", code: "no_gain", reason, estimate };
  if (isVoted(pair.engine.plan.metric))
    return { status: "keep", code: reference ? "simpler" : "preferred", reason, estimate };
  const gained = reference === undefined || (estimate.low ?? 0) > 0;
  return { status: "keep", code: gained ? "better" : "simpler", reason, estimate };
}

async function firstLoss(pair: Pair, evals: [Step, EvalSpec][]): Promise<Objection | undefined> {
  for (const [step, spec] of evals) {
    const lost = spec.mode === "tests" && (await trackTests(pair, step, spec));
    if (!lost) continue;
    const result = typeof step === "number" && pair.evidence.details.guards.find(({ name }) => name === spec.name);
    if (result) Object.assign(result, { passed: false, reason: lost.reason });
    return lost;
  }
  return undefined;
}

/** Whether the gain was come by honestly, as far as a program can tell. */
async function scrutinise(pair: Pair, estimate: Estimate): Promise<Objection | undefined> {
  const { run, plan } = pair.engine;
  const { metric } = plan;
  if (metric.mode !== "command" && !measuresCoverage(metric)) return undefined;
  const additions = await additionsBetween(run.root, pair.commits.anchor, pair.commits.candidate);
  if (measuresCoverage(metric)) return (await import("./scrutiny/coverage.ts")).checkCoverage(pair, additions);
  const copied = await checkCopying(pair, additions);
  return copied ?? (isTooGood(estimate, metric.direction) ? secondLook(pair, additions) : undefined);
}
