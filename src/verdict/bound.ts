import { improvement } from "./change.ts";
import { SIDE_RISK } from "./claim.ts";
import { isSlow } from "./knowledge.ts";
import { alternating, Meter } from "./meter.ts";
import { noiseOf, pool } from "./noise.ts";
import { mean, median } from "./statistics.ts";
import { studentCritical } from "./student.ts";
import type { BoundCheck, Knowledge, Procedure, Settings } from "./types.ts";
import { Wager } from "./wager.ts";

const MOST_MEASUREMENTS = { slow: 6, noisy: 60 };

/** Missing a bound wrongly only postpones it, so less evidence is asked of a miss. */
const MISS_RISK = 0.2;

/** Is the candidate's typical value at a fixed bound, or on its good side? */
export function* checkBound(settings: Settings, knowledge: Knowledge, bound: number): Procedure<BoundCheck> {
  const meter = new Meter(settings, "bound", knowledge.comparisons);
  const lead = (value: number) => improvement(settings.direction, bound, value);
  if (knowledge.deterministic) {
    const value = yield* meter.single("candidate", false);
    return { outcome: lead(value) >= 0 ? "yes" : "no", value, measurements: 1 };
  }
  const rule = isSlow(settings, knowledge.seconds) ? byMean(meter, knowledge, lead) : bySign(meter, lead);
  return { ...(yield* rule), measurements: meter.measurements };
}

type Answer = Omit<BoundCheck, "measurements">;

/** A sequential sign test of the median. The checkout changes after 4, 12 and 28 measurements. */
function* bySign(meter: Meter, lead: (value: number) => number): Procedure<Answer> {
  const [met, missed] = [new Wager(), new Wager()];
  const balance = { straight: 0, swapped: 0 };
  const answer = (outcome: Answer["outcome"]) => ({ outcome, value: median(meter.values.candidate) });
  while (meter.measurements < MOST_MEASUREMENTS.noisy && meter.remaining >= 1) {
    const swapped = Math.floor(Math.log2(meter.measurements + 4)) % 2 === 1;
    const sign = lead(yield* meter.single("candidate", swapped)) >= 0 ? 1 : -1;
    met.settle(sign);
    missed.settle(-sign);
    balance[swapped ? "swapped" : "straight"] += sign;
    if (met.proves(SIDE_RISK) && balance.straight > 0 && balance.swapped > 0) return answer("yes");
    if (missed.proves(MISS_RISK)) return answer("no");
  }
  return answer(lead(median(meter.values.candidate)) >= 0 ? "inconclusive" : "no");
}

/** A t-test on the noise that the run has learned. Its risk is split over the looks that it takes. */
function* byMean(meter: Meter, knowledge: Knowledge, lead: (value: number) => number): Procedure<Answer> {
  const values = meter.values.candidate;
  do {
    yield* meter.single("candidate", alternating(values.length));
    const value = mean(values);
    const { deviation, freedom } = pool(knowledge.noise, noiseOf(values));
    const error = deviation / Math.sqrt(values.length);
    const reach = error * studentCritical(SIDE_RISK / 3, freedom);
    if (values.length >= 2 && lead(value) >= reach) return { outcome: "yes", value };
    if (lead(value) < -error) return { outcome: "no", value };
  } while (values.length < MOST_MEASUREMENTS.slow && meter.remaining >= 1);
  return { outcome: lead(mean(values)) >= 0 ? "inconclusive" : "no", value: mean(values) };
}
