import { finite, improvement } from "./change.ts";
import type { Pair } from "./meter.ts";
import { scatter, trimmedMean } from "./statistics.ts";
import type { Knowledge } from "./types.ts";

export type Noise = Knowledge["noise"];

export const UNKNOWN_NOISE: Noise = { deviation: 0, freedom: 0 };

/** The noise in repeated measurements of one commit. Equal values tell nothing of its size. */
export function noiseOf(values: readonly number[]): Noise {
  const freedom = values.length - 1;
  const deviation = freedom > 0 ? finite(scatter(values) / Math.sqrt(freedom)) : 0;
  return deviation > 0 ? { deviation, freedom } : UNKNOWN_NOISE;
}

/** The noise of one measurement, from the differences within pairs. */
export function noiseOfPairs(pairs: readonly Pair[]): Noise {
  const { error, freedom } = trimmedMean(pairs.map((pair) => improvement("higher", pair.anchor, pair.candidate)));
  return error > 0 ? { deviation: finite(error * Math.sqrt(pairs.length / 2)), freedom } : UNKNOWN_NOISE;
}

/** The pooled standard deviation: variances weighted by their degrees of freedom. */
export function pool(...parts: Noise[]): Noise {
  const freedom = parts.reduce((sum, part) => sum + part.freedom, 0);
  if (freedom === 0) return UNKNOWN_NOISE;
  return {
    deviation: finite(Math.hypot(...parts.map((part) => part.deviation * Math.sqrt(part.freedom / freedom)))),
    freedom,
  };
}

/**
 * The noise to expect when the value moves. Noise that is small beside the value is taken to scale with it, as that
 * of a timing does. After a long move that is only a guess, and counts for little.
 */
export function rescale({ deviation, freedom }: Noise, from: number, to: number): Noise {
  const ratio = deviation < 0.25 * Math.abs(from) && to / from > 0 ? to / from : 1;
  return { deviation: finite(deviation * ratio), freedom: ratio < 0.5 || ratio > 2 ? Math.min(freedom, 3) : freedom };
}
