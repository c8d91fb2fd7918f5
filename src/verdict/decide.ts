import { plural } from "../base/format.ts";
import type { Claim, Finding } from "./claim.ts";
import { conclude } from "./conclusion.ts";
import { isSlow, learn, promote } from "./knowledge.ts";
import type { Meter } from "./meter.ts";
import { noiseOf, noiseOfPairs, pool, UNKNOWN_NOISE } from "./noise.ts";
import { pairedRule } from "./paired.ts";
import { slowRule } from "./slow.ts";
import type { Knowledge, Procedure, Settings, Verdict } from "./types.ts";

/** A finding, and what was learned on the way to it of the eval and of the commit on the anchor's side. */
interface Decision {
  finding: Finding;
  learned: Partial<Knowledge>;
}

/** Tests a claim on a noisy eval, by the rule that its cost allows. */
export function* decideUnderNoise(
  meter: Meter,
  settings: Settings,
  knowledge: Knowledge,
  claim: Claim,
): Procedure<Decision> {
  if (isSlow(settings, knowledge.seconds)) {
    if (knowledge.seeded) return yield* decideOnSharedSeeds(meter, knowledge, claim);
    const reuse = claim.goal === "better" && !settings.pairsOnly && !knowledge.deterministic;
    const { noise, remembered, ...finding } = yield* slowRule(meter, knowledge, claim, reuse);
    return { finding, learned: { deterministic: false, noise, remembered } };
  }
  const finding = yield* pairedRule(meter, claim);
  const noise = pool(knowledge.noise, noiseOfPairs(meter.pairs));
  return { finding, learned: { deterministic: false, noise, remembered: { mean: finding.anchorValue, count: 0 } } };
}

/** How much of the seed's noise cancels differs from one candidate to the next, so each is tested by its own pairs. */
function* decideOnSharedSeeds(meter: Meter, knowledge: Knowledge, claim: Claim): Procedure<Decision> {
  const blank = { ...knowledge, noise: UNKNOWN_NOISE };
  const { noise: withinPairs, remembered, ...finding } = yield* slowRule(meter, blank, claim, false);
  const noise = pool(knowledge.noise, noiseOf(meter.values.anchor));
  // A pair costs two measurements and holds the noise of both, so it pays only if it halves the deviation.
  return { finding, learned: { noise, remembered, seeded: withinPairs.deviation <= noise.deviation / 2 } };
}

export function toVerdict(meter: Meter, settings: Settings, claim: Claim, finding: Finding, known: Knowledge): Verdict {
  const { ending, ...change } = finding;
  const ifDiscarded = learn(settings, known);
  return {
    ...change,
    ...conclude(claim, ending, plural(meter.measurements, "measurement")),
    measurements: meter.measurements,
    ifDiscarded,
    ifKept: promote(
      settings,
      ifDiscarded,
      change.anchorValue,
      change.value,
      meter.secondsOf("candidate") ?? known.seconds,
    ),
  };
}
