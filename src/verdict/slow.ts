import { changeBetween, clearance, reachOf } from "./change.ts";
import { type Claim, type Ending, type Finding, onlyTies, unproved } from "./claim.ts";
import { absorb, isStale, type Learned, mayBeDrift, recall, WILD } from "./memory.ts";
import { alternating, type Meter } from "./meter.ts";
import { type Noise, noiseOf, noiseOfPairs, pool } from "./noise.ts";
import { mean } from "./statistics.ts";
import { studentCritical } from "./student.ts";
import type { Knowledge, Procedure } from "./types.ts";

const MOST_REPEATS = 12;

/** The share of the risk that each look may take, set by simulation. A claim of a gain is given up after fewer looks. */
const RISK_PER_LOOK = { better: 0.8, "no-worse": 0.15 };

/** A candidate is repeated while its lead, plus one standard error, is at least this many deviations of the noise. */
const FAINTEST_LEAD = 1.44;

/** The anchor is measured along with a repeat until it has this many values for each of the candidate's. */
const ANCHOR_SHARE = 1.5;

/** The evidence so far. */
interface View extends Learned {
  /** The candidate's values, in the order of `alternating` placements. */
  values: number[];
  /** The noise that this comparison's own repeats show. */
  own: Noise;
  /** The candidate's lead in each placement that it has been measured in. */
  leads: number[];
}

/**
 * The rule for a slow eval: Student's t-test, on noise that is pooled over the whole run. With `reuse`, earlier
 * measurements of the anchor count, so a candidate that does not look better costs one measurement.
 */
export function* slowRule(
  meter: Meter,
  knowledge: Knowledge,
  claim: Claim,
  reuse: boolean,
): Procedure<Finding & Learned> {
  let both = !reuse || knowledge.remembered.count === 0 || isStale(knowledge);
  for (;;) {
    const swapped = alternating(reuse ? meter.values.candidate.length : meter.pairs.length);
    if (both) yield* meter.pair(swapped);
    else {
      const value = yield* meter.single("candidate", swapped);
      if (meter.measurements === 1 && meter.remaining >= 1 && mayBeDrift(value, knowledge, claim))
        yield* meter.single("anchor", swapped);
    }

    const view = (reuse ? withMemory : withinPairs)(meter, knowledge, claim);
    const { remembered, values } = view;
    const noise = noiseToTestBy(view, knowledge);
    const lead = clearance(claim.direction, remembered.mean, mean(values), claim.hurdle);
    const error = noise.deviation * Math.sqrt(1 / values.length + 1 / remembered.count);
    const risk = claim.risk * RISK_PER_LOOK[claim.goal];
    const significant = noise.freedom >= 2 && lead > error * studentCritical(risk, noise.freedom);
    const confirmed = significant && remembered.count >= 2 && (!reuse || holdsAfresh(meter, claim, noise));
    const faint = claim.goal === "better" ? lead + error < FAINTEST_LEAD * noise.deviation : lead + 1.5 * error < 0;
    const hopeless = values.length >= MOST_REPEATS || (faint && (noise.freedom > 0 || values.length > 1));
    const lagging = remembered.count <= ANCHOR_SHARE * values.length && meter.remaining >= 2;
    both = !reuse || lagging || (significant && !confirmed);

    let ending: Ending | undefined;
    if (onlyTies(meter.pairs, 2)) ending = "tied";
    else if (confirmed && view.leads.length === 2 && view.leads.every((placed) => placed > 0)) ending = "shown";
    else if (hopeless) ending = unproved(claim, "faint", lead, error);
    else if (meter.remaining < (both ? 2 : 1)) ending = unproved(claim, "out-of-time", lead, error);
    if (!ending) continue;
    const change = changeBetween(claim.direction, remembered.mean, mean(values), reachOf({ ...noise, error }));
    return { ending, ...change, noise: view.noise, remembered };
  }
}

function noiseToTestBy({ own, noise, values }: View, knowledge: Knowledge): Noise {
  // A candidate may bring noise of its own, which the run's pool would hide.
  if (own.deviation > WILD * knowledge.noise.deviation) return own;
  // Repeats that agree exactly say nothing of the noise, until there are enough to say that there is none.
  return noise.freedom === 0 && values.length >= 4 ? { deviation: 0, freedom: values.length - 1 } : noise;
}

/** Whether the lead also shows against this comparison's own values of the anchor, which drift cannot have aged. */
function holdsAfresh(meter: Meter, claim: Claim, noise: Noise): boolean {
  const { anchor, candidate } = meter.values;
  const error = noise.deviation * Math.sqrt(1 / anchor.length + 1 / candidate.length);
  return anchor.length > 0 && clearance(claim.direction, mean(anchor), mean(candidate), claim.hurdle) > 2 * error;
}

function withinPairs(meter: Meter, knowledge: Knowledge, claim: Claim): View {
  const { pairs } = meter;
  const own = noiseOfPairs(pairs);
  return {
    values: pairs.map((pair) => pair.candidate),
    remembered: { mean: mean(pairs.map((pair) => pair.anchor)), count: pairs.length },
    own,
    noise: pool(knowledge.noise, own),
    leads: [meter.placed(false), meter.placed(true)]
      .filter((placed) => placed.length > 0)
      .map((placed) =>
        mean(placed.map((pair) => clearance(claim.direction, pair.anchor, pair.candidate, claim.hurdle))),
      ),
  };
}

function withMemory(meter: Meter, knowledge: Knowledge, claim: Claim): View {
  const { anchor, candidate: values } = meter.values;
  const own = pool(noiseOf(values), noiseOf(anchor));
  const { noise, remembered } = recall(knowledge.remembered, anchor, absorb(knowledge.noise, own));
  const leads = [false, true]
    .map((swapped) => values.filter((_, index) => alternating(index) === swapped))
    .filter((placed) => placed.length > 0)
    .map((placed) => clearance(claim.direction, remembered.mean, mean(placed), claim.hurdle));
  return { values, own, noise, remembered, leads };
}
