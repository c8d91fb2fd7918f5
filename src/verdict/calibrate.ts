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
  const value = trimmedMean(values).centre;
  const reused = slow && !settings.pairsOnly;
  return learn(settings, {
    deterministic: allEqual(values),
    value,
    seconds: meter.seconds,
    noise: reused ? noiseOf(values) : noiseOfPairs(meter.pairs),
    remembered: { mean: value, count: reused ? values.length : 0 },
    sinceMeasured: 0,
    comparisons: 0,
  });
}
