import { balancedCentre, changeOfPairs, clearance, relative } from "./change.ts";
import { type Claim, type Ending, type Finding, TIES_TO_END } from "./claim.ts";
import type { Meter, Pair } from "./meter.ts";
import { median, trimmedMean } from "./statistics.ts";
import type { Knowledge, Procedure } from "./types.ts";
import { Wager } from "./wager.ts";

export const MOST_PAIRS = 150;
export const T = { k: 1.3, c: 0.02, p: 0.5, w: 1.5, swap: 0.2, z: 2, prior: 3, ratio: 2, min: 3 };

/**
 * The rule for a noisy eval. Each pair is a bet that the candidate clears the hurdle. If both sides are alike, the
 * coin that ordered the pair makes its difference as likely negative as positive, whatever the drift or the bursts,
 * so any payoff that is odd in the difference is fair (Efron 1969; Ramdas, Ruf, Larsson and Koolen 2020).
 */
export function* pairedRule(meter: Meter, knowledge: Knowledge, claim: Claim): Procedure<Finding> {
  const lead = (pair: Pair) => clearance(claim.direction, pair.anchor, pair.candidate, claim.hurdle);
  const wager = new Wager();
  const leads: number[] = [];
  const { pairs } = meter;
  let swapped = false;
  let ending: Ending | undefined;
  while (!ending) {
    // Pairs that were measured before this rule took over count too.
    const pair = pairs[leads.length] ?? (yield* meter.pair(swapped));
    leads.push(lead(pair));
    wager.settle(payoff(leads));
    if (leads.length < pairs.length) continue;

    const here = pairs.filter((other) => other.swapped === swapped).length;
    const there = pairs.length - here;
    const { centre, error } = standing(leads, knowledge);
    const deviation = error * Math.sqrt(leads.length);
    const size = Math.abs(median(meter.values.anchor));
    const sought = claim.goal === "better" ? size * faintest(relative(deviation, size)) : 0.25 * deviation;
    const proved = wager.proves(claim.risk);
    const placed = proved ? placements(pairs, lead) : undefined;
    const looked = (ending: Ending): Ending =>
      centre > (ending === "faint" ? 1.5 : 0.5) * error || (claim.goal !== "better" && centre > 0) ? ending : "refuted";

    if (pairs.length >= TIES_TO_END && pairs.every((one) => one.anchor === one.candidate)) ending = "tied";
    else if (placed === "both") ending = "shown";
    else if (there >= 3 && here >= 3 && opposed(pairs, lead)) ending = "one-folder";
    else if (
      pairs.length >= 2 &&
      centre + (claim.goal === "better" ? T.k : 2.5) * error * (1 + T.min / pairs.length ** 2) < sought
    )
      ending = looked("faint");
    else if (pairs.length >= MOST_PAIRS) ending = looked("faint");
    else if (!meter.affords(2)) ending = looked("out-of-time");
    else if (
      there === 0
        ? here >= 4 && (wager.proves(T.swap) || here >= MOST_PAIRS / 3 || !meter.affords(2 * here + 2))
        : here >= T.ratio * there + 2
    )
      swapped = !swapped;
  }
  return { ending, ...changeOfPairs(claim.direction, pairs) };
}

/** The latest lead as a bet's outcome. A typical lead pays in full, and a burst pays less. */
function payoff(leads: readonly number[]): number {
  const lead = leads.at(-1) ?? 0;
  if (lead === 0) return 0;
  const size = lead / median(leads.map(Math.abs).filter((other) => other > 0));
  const magnitude = Math.abs(size);
  return Math.sign(size) * Math.min(1, magnitude * 1.2, (T.w * 2) / magnitude);
}

/** The typical lead and its error. What the run has learned of the noise steadies the error of the first few. */
function standing(leads: readonly number[], knowledge: Knowledge): { centre: number; error: number } {
  const { centre, error, freedom } = trimmedMean(leads);
  const prior = Math.min(knowledge.noise.freedom, T.prior);
  const expected = knowledge.noise.deviation * Math.sqrt(2 / leads.length);
  const weight = prior / (prior + freedom || 1);
  return { centre, error: Math.hypot(error * Math.sqrt(1 - weight), expected * Math.sqrt(weight)) };
}

/** The faintest relative gain worth chasing, given the relative deviation of a pair. */
export function faintest(deviation: number): number {
  return Math.max(0.25 * deviation, Math.min(deviation, T.c * (deviation / 0.05) ** T.p));
}

function centres(pairs: readonly Pair[], lead: (pair: Pair) => number) {
  return [false, true].map((swapped) => trimmedMean(pairs.filter((pair) => pair.swapped === swapped).map(lead)));
}

function placements(pairs: readonly Pair[], lead: (pair: Pair) => number): "both" | undefined {
  const { centre, error } = balancedCentre(pairs, lead);
  return centres(pairs, lead).every((one) => one.freedom >= 2 && one.centre > 0) && centre > T.z * error
    ? "both"
    : undefined;
}

function opposed(pairs: readonly Pair[], lead: (pair: Pair) => number): boolean {
  return centres(pairs, lead).some((one) => one.centre + 2 * one.error <= 0);
}
