import { finite, relative } from "./change.ts";
import { affordable } from "./meter.ts";
import { MOST_PAIRS } from "./paired.ts";
import type { Knowledge, Settings } from "./types.ts";

/** An eval is slow when the budget holds fewer measurements than this: too few for the paired rule to work in. */
const FEWEST_FOR_PAIRS = 30;

/** Older evidence fades to these weights, so that knowledge follows a machine that changes. */
const MOST_FREEDOM = 60;
const MOST_REMEMBERED = 12;

export function isSlow(settings: Settings, seconds: number): boolean {
  return affordable(settings, seconds) < FEWEST_FOR_PAIRS;
}

/** Completes what was learned with the smallest gain that it lets an experiment see. */
export function learn(settings: Settings, facts: Omit<Knowledge, "smallestGain">): Knowledge {
  const { noise, remembered } = facts;
  const pairs = Math.max(
    1,
    Math.min(affordable(settings, facts.seconds) / 2, isSlow(settings, facts.seconds) ? 6 : MOST_PAIRS / 2),
  );
  const visible = 3.5 * noise.deviation * Math.sqrt(2 / pairs);
  return {
    ...facts,
    noise: { ...noise, freedom: Math.min(noise.freedom, MOST_FREEDOM) },
    remembered: { ...remembered, count: Math.min(remembered.count, MOST_REMEMBERED) },
    smallestGain: facts.deterministic ? 0 : relative(visible, facts.value, noise.deviation),
  };
}

/**
 * What is known once a candidate becomes the anchor. The values that won it the place are likely lucky, so none is
 * remembered. Noise that is small beside the value is taken to scale with it, as that of a timing does.
 */
export function promote(settings: Settings, known: Knowledge, from: number, value: number, seconds: number): Knowledge {
  const { deviation, freedom } = known.noise;
  const ratio = deviation < 0.25 * Math.abs(from) && value / from > 0 ? value / from : 1;
  const distant = ratio < 0.5 || ratio > 2;
  return learn(settings, {
    ...known,
    value,
    seconds,
    noise: { deviation: finite(deviation * ratio), freedom: distant ? Math.min(freedom, 3) : freedom },
    remembered: { mean: value, count: 0 },
    sinceMeasured: 0,
  });
}
