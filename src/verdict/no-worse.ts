import { type Claim, SIDE_RISK } from "./claim.ts";
import { decideUnderNoise, toVerdict } from "./decide.ts";
import { exactRule } from "./exact.ts";
import { Meter } from "./meter.ts";
import type { Knowledge, Procedure, Settings, Verdict } from "./types.ts";

/** However noisy the eval, a larger loss than this is never taken for no loss. */
const WIDEST_TOLERANCE = 0.05;

/** The default margin: the narrowest within which an unchanged metric can be shown to lie. */
export function tolerance(knowledge: Knowledge): number {
  return Math.min(knowledge.smallestGain, WIDEST_TOLERANCE);
}

/**
 * Is the candidate at most `margin` worse than the anchor's side? That side may hold an older commit than the one
 * that `knowledge` describes, so it is always measured, and its values are not remembered.
 */
export function* noWorse(settings: Settings, knowledge: Knowledge, margin: number): Procedure<Verdict> {
  const meter = new Meter(settings, "no-worse", knowledge.comparisons);
  const claim: Claim = { goal: "no-worse", direction: settings.direction, hurdle: -margin, risk: SIDE_RISK };
  const exact = knowledge.deterministic ? yield* exactRule(meter, claim) : undefined;
  if (exact) return toVerdict(meter, settings, claim, exact, knowledge);
  const { finding, learned } = yield* decideUnderNoise(meter, settings, knowledge, claim);
  return toVerdict(meter, settings, claim, finding, { ...knowledge, ...learned, remembered: knowledge.remembered });
}
