import type { Frame } from "../../report/chart.ts";
import { renderFigure } from "../../report/figure.ts";
import type { Series } from "../../report/series.ts";

const REMEMBERED = 8;
const drawn = new Map<string, string>();

/** A page asks every second, and its chart seldom changes. */
export function figureOf(series: Series, frame: Frame): string {
  const key = JSON.stringify([series, frame]);
  const figure = drawn.get(key) ?? renderFigure(series, [frame]);
  drawn.delete(key);
  drawn.set(key, figure);
  for (const oldest of [...drawn.keys()].slice(0, -REMEMBERED)) drawn.delete(oldest);
  return figure;
}

/** The points of a step line in a box of 100 by 24. */
export function sparkline(values: number[]): string {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const heights = values.map((value) => (high === low ? 12 : 24 * ((high - value) / (high - low))).toFixed(1));
  const at = (index: number): string => ((index * 100) / values.length).toFixed(1);
  return heights.map((height, index) => `${at(index)},${height} ${at(index + 1)},${height}`).join(" ");
}
