/** The share cut from each end of a sample, so that bursts do not move its centre. */
const TRIM = 0.25;

/** A sample's centre, that centre's standard error, and the degrees of freedom behind the error. */
export interface Centre {
  centre: number;
  error: number;
  freedom: number;
}

/** A running mean, which is exact for equal values and cannot overflow on large ones. */
export function mean(values: readonly number[]): number {
  return values.reduce((soFar, value, index) => soFar + (value / (index + 1) - soFar / (index + 1)), 0);
}

export function median(values: readonly number[]): number {
  const sorted = ascending(values);
  return mean(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

/** The root of the sum of squares about the mean. */
export function scatter(values: readonly number[]): number {
  const centre = mean(values);
  return Math.hypot(...values.map((value) => value - centre));
}

export function allEqual(values: readonly number[]): boolean {
  return values.every((value) => value === values[0]);
}

/**
 * The trimmed mean, with its error from the winsorised sample (Tukey and McLaughlin 1963, in the form of Yuen 1974).
 * Nothing is trimmed from a few values, or from many ties, as a coarse score gives: the rest are then the signal.
 */
export function trimmedMean(values: readonly number[]): Centre {
  const sorted = ascending(values);
  const count = sorted.length;
  const tail = Math.floor(count * TRIM);
  const coarse = sorted[tail] === sorted[count - 1 - tail] || sorted.filter((value) => value === 0).length > count / 3;
  const cut = count < 5 || coarse ? 0 : tail;
  const kept = sorted.slice(cut, count - cut);
  const winsorised = sorted.fill(kept[0] ?? 0, 0, cut).fill(kept.at(-1) ?? 0, count - cut);
  const freedom = Math.max(0, kept.length - 1);
  return { centre: mean(kept), error: freedom && scatter(winsorised) / Math.sqrt(kept.length * freedom), freedom };
}

/** The midpoint of two independent centres, with the degrees of freedom of Welch (1947). */
export function midpoint(first: Centre, second: Centre): Centre {
  const total = Math.hypot(first.error, second.error);
  const share = total === 0 ? 0.5 : (first.error / total) ** 2;
  const freedom =
    first.freedom && second.freedom && 1 / (share ** 2 / first.freedom + (1 - share) ** 2 / second.freedom);
  return { centre: mean([first.centre, second.centre]), error: total / 2, freedom };
}

function ascending(values: readonly number[]): number[] {
  return values.toSorted((a, b) => a - b);
}
