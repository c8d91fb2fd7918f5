import type { Knowledge } from "../verdict/types.ts";
import { type Finding, orBlame } from "./finding.ts";
import { checkCandidate } from "./guards.ts";
import { isBetter, isNoWorse } from "./metric.ts";
import type { Pair } from "./pair.ts";

/**
 * Judges a candidate that is within its scope: build, guards, then the metric. A simplification names its `reference`,
 * the last anchor that was a real gain, so that a series of them cannot let the metric creep.
 */
export async function runTrial(pair: Pair, knowledge: Knowledge, reference?: string): Promise<Finding> {
  return (await checkCandidate(pair)) ?? orBlame(pair, () => judge(pair, knowledge, reference));
}

async function judge(pair: Pair, knowledge: Knowledge, reference: string | undefined): Promise<Finding> {
  const againstAnchor = knowledge.deterministic || reference === pair.commits.anchor;
  const estimate = await (reference === undefined
    ? isBetter(pair, knowledge)
    : isNoWorse(againstAnchor ? pair : pair.with({ anchor: reference }), knowledge, againstAnchor));
  const { outcome, reason } = estimate;
  if (outcome === "inconclusive") return { status: "inconclusive", code: "noise", reason, estimate };
  if (outcome === "no") return { status: "discard", code: "no_gain", reason, estimate };
  const gained = reference === undefined || (estimate.low ?? 0) > 0;
  return { status: "keep", code: gained ? "better" : "simpler", reason, estimate };
}
