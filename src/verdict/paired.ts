import { balancedCentre, changeOfPairs, clearance, relative } from "./change.ts";
import { type Claim, type Ending, type Finding, onlyTies, unproved } from "./claim.ts";
import { Forecast } from "./forecast.ts";
import type { Meter, Pair } from "./meter.ts";
import { trimmedMean } from "./statistics.ts";
import type { Procedure } from "./types.ts";

const FEWEST_PAIRS = 3;
const MOST_PAIRS = 250;

/** Measuring goes on while the relative gain to be expected from it is at least this. */
const WORTHWHILE = 0.00066;

/** Gains are valued as if the noise were within this range, so that a quiet eval still looks for small ones. */
const VALUED_NOISE = { least: 0.01, most: 0.5 };

/** What a claim of no loss is worth does not depend on its lead. It is valued like a gain under this much noise. */
const NO_LOSS_NOISE = 0.2;

/** The commits first trade checkouts once the stake has grown this many times. Most candidates never get so far. */
const WEALTH_TO_SWAP = 5;

type Lead = (pair: Pair) => number;

/**
 * The rule for a noisy eval. Each pair is a bet that the candidate clears the hurdle. If both sides are alike, the
 * coin that ordered the pair makes its lead as likely negative as positive, whatever the drift or the bursts, so each
 * bet is fair. By Ville's inequality the stake then ever grows to 1 / risk with probability at most `risk`.
 */
export function* pairedRule(meter: Meter, claim: Claim): Procedure<Finding> {
  const lead: Lead = (pair) => clearance(claim.direction, pair.anchor, pair.candidate, claim.hurdle);
  const forecast = new Forecast();
  // Pairs that were measured before this rule took over count too.
  let wealth = meter.pairs.reduce((soFar, pair) => soFar * forecast.observe(lead(pair)), 1);
  let swapped = meter.pairs.at(-1)?.swapped ?? false;
  let ending = meter.pairs.length > 0 ? judge(meter, claim, lead, forecast, wealth) : undefined;
  while (!ending) {
    wealth *= forecast.observe(lead(yield* meter.pair(swapped)));
    ending = judge(meter, claim, lead, forecast, wealth);
    if (isTimeToSwap(meter, swapped, wealth)) swapped = !swapped;
  }
  return { ending, ...changeOfPairs(claim.direction, meter.pairs) };
}

function judge(meter: Meter, claim: Claim, lead: Lead, forecast: Forecast, wealth: number): Ending | undefined {
  const { pairs } = meter;
  if (onlyTies(pairs)) return "tied";
  const placements = [meter.placed(false), meter.placed(true)];
  if (placements.every((placed) => placed.length >= FEWEST_PAIRS)) {
    const centres = placements.map((placed) => trimmedMean(placed.map(lead)));
    if (centres.some(({ centre, error }) => centre + 5 * error < 0)) return "one-folder";
    if (wealth * claim.risk >= 1 && centres.every(({ centre }) => centre > 0)) {
      // One placement may have won most of the bets. The interval that is reported weighs both alike, which leaves
      // a folder's bias no say.
      if ((changeOfPairs(claim.direction, pairs).low ?? -Infinity) > claim.hurdle) return "shown";
    }
  }
  const hopeless =
    pairs.length >= MOST_PAIRS || (pairs.length >= FEWEST_PAIRS && !isWorthwhile(meter, claim, forecast));
  if (!hopeless && meter.remaining >= 2) return undefined;
  const { centre, error } = balancedCentre(pairs, lead);
  return unproved(claim, hopeless ? "faint" : "out-of-time", centre, error);
}

function isWorthwhile(meter: Meter, claim: Claim, forecast: Forecast): boolean {
  if (forecast.unit === 0) return true;
  const noise =
    claim.goal === "better" ? relative(forecast.unit, ...meter.values.anchor.slice(-1), forecast.unit) : NO_LOSS_NOISE;
  return forecast.prospect() * Math.min(VALUED_NOISE.most, Math.max(VALUED_NOISE.least, noise)) >= WORTHWHILE;
}

/** Each stay in a placement is longer than the last, so the trades are few and neither placement falls far behind. */
function isTimeToSwap(meter: Meter, swapped: boolean, wealth: number): boolean {
  const here = meter.placed(swapped).length;
  const there = meter.pairs.length - here;
  if (there > 0) return here >= 2 * there + 2;
  const left = Math.min(MOST_PAIRS - here, meter.remaining / 2);
  return here > FEWEST_PAIRS && (wealth >= WEALTH_TO_SWAP || left <= 2 * here);
}
