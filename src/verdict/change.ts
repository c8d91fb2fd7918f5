import type { Pair } from "./meter.ts";
import { type Centre, mean, midpoint, trimmedMean } from "./statistics.ts";
import { studentCritical } from "./student.ts";
import type { Direction, Estimate } from "./types.ts";

/** A change between two values, without the count of measurements behind it. */
export type Change = Omit<Estimate, "measurements">;

/** The difference between two values, positive when `to` is the better. */
export function improvement(direction: Direction, from: number, to: number): number {
  return finite(direction === "lower" ? from - to : to - from);
}

/** By how much, in the metric's unit, the candidate clears a relative `hurdle`. A negative hurdle is a margin. */
export function clearance(direction: Direction, anchor: number, candidate: number, hurdle: number): number {
  return finite(improvement(direction, anchor, candidate) - hurdle * Math.abs(anchor));
}

/** An amount as a share of the first of `references` that is not zero. */
export function relative(amount: number, ...references: number[]): number {
  return finite(amount / Math.abs(references.find((reference) => reference !== 0) ?? 1));
}

/** The change between two values, given the half-width of its interval in the metric's unit. */
export function changeBetween(direction: Direction, anchorValue: number, value: number, reach: number | null): Change {
  const gain = improvement(direction, anchorValue, value);
  const share = (amount: number) => relative(amount, anchorValue, value);
  const [low, high] = reach === null ? [null, null] : [share(gain - reach), share(gain + reach)];
  return { anchorValue, value, change: share(gain), low, high };
}

/** The centre of one figure per pair. Both placements weigh the same, which cancels a folder's bias. */
export function balancedCentre(pairs: readonly Pair[], figure: (pair: Pair) => number): Centre {
  const straight = pairs.filter((pair) => !pair.swapped).map(figure);
  const swapped = pairs.filter((pair) => pair.swapped).map(figure);
  if (Math.min(straight.length, swapped.length) < 2) {
    const pooled = trimmedMean([...straight, ...swapped]);
    return straight.length && swapped.length ? { ...pooled, centre: mean([mean(straight), mean(swapped)]) } : pooled;
  }
  return midpoint(trimmedMean(straight), trimmedMean(swapped));
}

/** The change that pairs show. It rests on ratios, which drift leaves alone, unless values reach or cross zero. */
export function changeOfPairs(direction: Direction, pairs: readonly Pair[]): Change {
  const anchorValue = trimmedMean(pairs.map((pair) => pair.anchor)).centre;
  const sign = Math.sign(anchorValue);
  if (!pairs.every((pair) => pair.anchor * sign > 0 && pair.candidate * sign > 0)) {
    const difference = balancedCentre(pairs, (pair) => improvement("higher", pair.anchor, pair.candidate));
    return changeBetween(direction, anchorValue, finite(anchorValue + difference.centre), reachOf(difference));
  }
  const ratio = balancedCentre(pairs, (pair) => Math.log(pair.candidate * sign) - Math.log(pair.anchor * sign));
  const toChange = (logRatio: number) => improvement(direction, 0, sign * Math.expm1(logRatio));
  const reach = reachOf(ratio);
  const ends = reach === null ? null : [toChange(ratio.centre - reach), toChange(ratio.centre + reach)];
  return {
    anchorValue,
    value: finite(anchorValue * Math.exp(ratio.centre)),
    change: toChange(ratio.centre),
    low: ends && Math.min(...ends),
    high: ends && Math.max(...ends),
  };
}

/** Half the width of the 95% interval. */
export function reachOf({ error, freedom }: Omit<Centre, "centre">): number | null {
  return freedom < 1 ? null : finite(error * studentCritical(0.025, freedom));
}

/** Holds a result within the range of numbers that JSON can store, and drops the sign of a zero. */
export function finite(value: number): number {
  return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, value)) || 0;
}
