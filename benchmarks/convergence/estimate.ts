export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** A mean and the half-width of its 95% interval. */
export function estimate(values: number[], digits: number, scale = 1): string {
  const centre = mean(values);
  const error = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return `${(centre * scale).toFixed(digits)} ± ${(1.96 * error * scale).toFixed(digits)}`;
}
