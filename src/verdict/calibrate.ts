import { onlyTies } from "./claim.ts";
import { isSlow, learn } from "./knowledge.ts";
import { Meter } from "./meter.ts";
import { noiseOf, noiseOfPairs } from "./noise.ts";
import { allEqual, trimmedMean } from "./statistics.ts";
import type { Knowledge, Procedure, Settings } from "./types.ts";

const PAIRS = { slow: 2, deterministic: 3, noisy: 12 };

/** The baseline. Both sides hold the same commit, so whatever differs between measurements is noise. */
export function* calibrate(settings: Settings): Procedure<Knowledge> {
  const meter = new Meter(settings, "calibrate");
  const values: number[] = [];
  let slow: boolean;
  do {
    const { anchor, candidate } = yield* meter.pair(false);
    values.push(anchor, candidate);
    slow = isSlow(settings, meter.seconds);
  } while (meter.pairs.length < (slow ? PAIRS.slow : allEqual(values) ? PAIRS.deterministic : PAIRS.noisy));

  const deterministic = allEqual(values);
  const seeded = slow && !deterministic && onlyTies(meter.pairs, PAIRS.slow);
  const independent = seeded ? meter.values.anchor : values;
  const reused = slow && !settings.pairsOnly;
  const value = trimmedMean(values).centre;
  return learn(settings, {
    deterministic,
    value,
    seconds: meter.seconds,
    noise: reused || seeded ? noiseOf(independent) : noiseOfPairs(meter.pairs),
    remembered: { mean: value, count: reused ? independent.length : 0 },
    seeded,
    sinceMeasured: 0,
    comparisons: 0,
  });
}
