import { finite, relative } from "./change.ts";
import { affordable } from "./meter.ts";
import { rescale } from "./noise.ts";
import type { Knowledge, Settings } from "./types.ts";

/** An eval is slow when the budget holds fewer measurements than this: too few for the paired rule to work in. */
const FEWEST_FOR_PAIRS = 40;

/** Older evidence fades to these weights, so that knowledge follows a machine that changes. */
const MOST_FREEDOM = 60;
const MOST_REMEMBERED = 16;

export function isSlow(settings: Settings, seconds: number): boolean {
  return affordable(settings, seconds) < FEWEST_FOR_PAIRS;
}

/** Completes what was learned with the smallest gain that it lets an experiment see. */
export function learn(settings: Settings, facts: Omit<Knowledge, "smallestGain">): Knowledge {
  const { noise, remembered } = facts;
  return {
    ...facts,
    noise: { ...noise, freedom: Math.min(noise.freedom, MOST_FREEDOM) },
    remembered: { ...remembered, count: Math.min(remembered.count, MOST_REMEMBERED) },
    smallestGain: facts.deterministic ? 0 : smallestGain(settings, facts),
  };
}

/** The gain that is kept about four times in five. The multiples of a pair's noise were found by simulation. */
function smallestGain(settings: Settings, { noise, value, seconds }: Omit<Knowledge, "smallestGain">): number {
  const pairNoise = finite(Math.SQRT2 * relative(noise.deviation, value, noise.deviation));
  const pairs = Math.max(1, affordable(settings, seconds) / 2);
  // The quieter the eval, the less a gain of its noise's size is worth, and the sooner the paired rule gives it up.
  const givenTime = isSlow(settings, seconds) ? 1.5 : Math.min(1.2, Math.max(0.5, 0.15 / Math.sqrt(pairNoise)));
  return finite(pairNoise * Math.max(givenTime, 4.6 / Math.sqrt(pairs)));
}

/** What is known once a candidate becomes the anchor. The values that won are likely lucky, so none is remembered. */
export function promote(settings: Settings, known: Knowledge, from: number, value: number, seconds: number): Knowledge {
  return learn(settings, {
    ...known,
    value,
    seconds,
    noise: rescale(known.noise, from, value),
    remembered: { mean: value, count: 0 },
    sinceMeasured: 0,
  });
}
