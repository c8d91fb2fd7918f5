import { changeBetween, clearance, reachOf } from "./change.ts";
import { type Claim, type Ending, type Finding, onlyTies, unproved } from "./claim.ts";
import { isStale } from "./knowledge.ts";
import { alternating, type Meter } from "./meter.ts";
import { type Noise, noiseOf, noiseOfPairs, pool } from "./noise.ts";
import { mean } from "./statistics.ts";
import { studentCritical } from "./student.ts";
import type { Knowledge, Procedure } from "./types.ts";

const MOST_REPEATS = 12;

/** The share of the risk that each look may take, set by simulation. A claim of a gain is given up after fewer looks. */
const RISK_PER_LOOK = { better: 0.7, "no-worse": 0.25 };

/** A candidate is repeated while its lead, plus one standard error, is at least this many deviations of the noise. */
const FAINTEST_LEAD = 1.4;

/** The anchor is measured along with a repeat until it has this many values for each of the candidate's. */
const ANCHOR_SHARE = 1.5;

/** The chance that fresh values of the anchor, by luck alone, lie so far to one side that the old are dropped. */
const DRIFT_RISK = 0.003;

type Learned = Pick<Knowledge, "noise" | "remembered">;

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
    else yield* meter.single("candidate", swapped);

    const view = (reuse ? withMemory : withinPairs)(meter, knowledge, claim);
    const { remembered, values } = view;
    // A candidate may bring noise of its own, which the run's pool would hide.
    const noise = view.own.deviation > 3 * knowledge.noise.deviation ? view.own : view.noise;
    const lead = clearance(claim.direction, remembered.mean, mean(values), claim.hurdle);
    const error = noise.deviation * Math.sqrt(1 / values.length + 1 / remembered.count);
    const significant =
      noise.freedom >= 2 && lead > error * studentCritical(claim.risk * RISK_PER_LOOK[claim.goal], noise.freedom);
    const confirmed = significant && (!reuse || holdsAfresh(meter, claim, noise));
    const faint = claim.goal === "better" ? lead + error < FAINTEST_LEAD * noise.deviation : lead + 1.5 * error < 0;
    both =
      !reuse ||
      (significant && !confirmed) ||
      (remembered.count <= ANCHOR_SHARE * values.length && meter.remaining >= 2);

    let ending: Ending | undefined;
    if (onlyTies(meter.pairs, 2)) ending = "tied";
    else if (confirmed && view.leads.length === 2 && view.leads.every((placed) => placed > 0)) ending = "shown";
    else if ((faint && noise.freedom > 0) || values.length >= MOST_REPEATS)
      ending = unproved(claim, "faint", lead, error);
    else if (meter.remaining < (both ? 2 : 1)) ending = unproved(claim, "out-of-time", lead, error);
    if (!ending) continue;
    const change = changeBetween(
      claim.direction,
      remembered.mean,
      mean(values),
      reachOf({ error, freedom: noise.freedom }),
    );
    return { ending, ...change, noise: view.noise, remembered };
  }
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
  const noise = pool(knowledge.noise, own);
  return {
    values: pairs.map((pair) => pair.candidate),
    remembered: { mean: mean(pairs.map((pair) => pair.anchor)), count: pairs.length },
    own,
    // Several pairs with the very same difference are what a score that depends only on the seed gives.
    noise: noise.freedom === 0 && pairs.length >= 4 ? { deviation: 0, freedom: pairs.length - 1 } : noise,
    leads: [meter.placed(false), meter.placed(true)]
      .filter((placed) => placed.length > 0)
      .map((placed) =>
        mean(placed.map((pair) => clearance(claim.direction, pair.anchor, pair.candidate, claim.hurdle))),
      ),
  };
}

function withMemory(meter: Meter, knowledge: Knowledge, claim: Claim): View {
  const values = meter.values.candidate;
  const own = noiseOf(values);
  const { noise, remembered } = recall(knowledge.remembered, meter.values.anchor, pool(knowledge.noise, own));
  const leads = [false, true]
    .map((swapped) => values.filter((_, index) => alternating(index) === swapped))
    .filter((placed) => placed.length > 0)
    .map((placed) => clearance(claim.direction, remembered.mean, mean(placed), claim.hurdle));
  return { values, own, noise, remembered, leads };
}

/** Adds the anchor's fresh values to those remembered, unless they show that the machine has changed since. */
function recall(old: Knowledge["remembered"], values: readonly number[], known: Noise): Learned {
  if (values.length === 0) return { noise: known, remembered: old };
  const noise = pool(known, noiseOf(values));
  const fresh = { mean: mean(values), count: values.length };
  const gap = Math.abs(fresh.mean - old.mean) / Math.sqrt(1 / old.count + 1 / fresh.count);
  if (old.count === 0 || gap > noise.deviation * studentCritical(DRIFT_RISK, noise.freedom))
    return { noise, remembered: fresh };
  const count = old.count + fresh.count;
  return {
    noise: pool(noise, { deviation: gap, freedom: 1 }),
    remembered: { mean: old.mean + (fresh.mean - old.mean) * (fresh.count / count), count },
  };
}
