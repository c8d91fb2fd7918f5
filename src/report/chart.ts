import * as Plot from "@observablehq/plot";
import { formatValue } from "../base/format.ts";
import type { MeasuredSample } from "../store/details.ts";
import type { Status } from "../store/row.ts";
import { drawSvg, formatTick, paletteFor } from "./plot.ts";
import { type Mark, type Series, thin } from "./series.ts";

/** From this ratio of largest to smallest, a linear axis flattens the late gains. */
const LOG_FROM = 6;
/** Each status has a shape as well as a colour. */
const SYMBOLS: Record<Status, Plot.SymbolName> = {
  baseline: "circle",
  keep: "circle",
  discard: "circle",
  inconclusive: "diamond",
  crash: "cross",
  rejected: "square",
  revert: "triangle",
};

export interface Frame {
  width: number;
  medium?: "page" | "image";
  /** Each mark links to this address, followed by its step. */
  link?: string;
}

/** The metric over a run: the best so far as a step line, and each verdict with its interval. */
export function drawCourse(series: Series, { width, medium = "page", link }: Frame): string {
  const { line, marks, target, final } = series;
  const colours = paletteFor(medium);
  const [first, last] = [line[0]?.step ?? 0, line.at(-1)?.step ?? 0];
  const crowded = marks.length > width / 9;
  const y = scaleOf(series);
  const shape = {
    x: "step",
    fill: ({ status }: Mark) => colours[status],
    symbol: ({ status }: Mark) => SYMBOLS[status],
    r: ({ status }: Mark) => (status === "keep" || status === "baseline" ? 5.5 : 4) * (crowded ? 0.6 : 1),
    title: "title",
    href: link === undefined ? undefined : ({ step }: Mark) => `${link}${step}`,
  };
  const halo = { stroke: colours.card, strokeWidth: 4, paintOrder: "stroke" };
  const ending = final === null ? [] : [final];
  const goal = target === null ? [] : [target];
  return drawSvg({
    width,
    height: width < 600 ? 250 : 310,
    marginLeft: 50,
    marginRight: final === null ? 14 : 58,
    marginTop: 30,
    marginBottom: 40,
    ariaLabel: `Chart of the metric by ${series.unit}`,
    style: { fontSize: "12px", color: colours.muted, ...(medium === "image" && { background: colours.card }) },
    x: {
      domain: [first, Math.max(last, first + 1)],
      inset: 12,
      label: series.unit,
      labelArrow: "none",
      ticks: Math.max(1, Math.min(last - first, Math.floor(width / 80))),
      tickSize: 0,
      tickFormat: "d",
    },
    y: { ...y, label: `${series.metric}${y.type === "log" ? " (log scale)" : ""}`, labelArrow: "none" },
    r: { type: "identity" },
    marks: [
      Plot.gridY({ ticks: y.ticks, strokeOpacity: 0.14 }),
      Plot.ruleY(goal, { stroke: colours.accent, strokeDasharray: "5 4" }),
      Plot.ruleX(marks, {
        x: "step",
        y1: "low",
        y2: "high",
        stroke: shape.fill,
        strokeWidth: crowded ? 2 : 7,
        strokeOpacity: 0.3,
        strokeLinecap: "butt",
      }),
      Plot.text(goal, {
        y: Plot.identity,
        text: (value: number) => `target ${formatValue(value)}`,
        frameAnchor: "left",
        dx: 4,
        dy: -9,
        fill: colours.accent,
        ...halo,
      }),
      Plot.line(line, { x: "step", y: "value", curve: "step-after", stroke: colours.keep, strokeWidth: 2.25 }),
      Plot.dot(marks, { ...shape, y: "value", stroke: colours.card, strokeWidth: crowded ? 0 : 1.25, sort: null }),
      Plot.dot(marks, { ...shape, filter: ({ value }: Mark) => value === null, frameAnchor: "bottom", dy: -6 }),
      Plot.text(ending, {
        y: Plot.identity,
        text: (value: number) => `final\n${formatTick(Number(value.toPrecision(4)))}`,
        frameAnchor: "right",
        textAnchor: "start",
        dx: 6,
        fill: colours.ink,
        fontWeight: 600,
      }),
    ],
  });
}

/** One wild candidate must not flatten the rest, so marks far outside the line's own range rest on the edge. */
function scaleOf({ line, marks, target, final }: Series): Plot.ScaleOptions {
  const firm = [...line.map(({ value }) => value), target, final].filter((value) => value !== null);
  const [least, most] = [Math.min(...firm), Math.max(...firm)];
  const reach = Math.max((most - least) * 0.75, Math.abs(most) * 0.25) || Infinity;
  const loose = marks.flatMap(({ value, low, high }) => [value, low, high]).filter((value) => value !== null);
  const floor = least > 0 ? Math.max(least - reach, least / 2) : least - reach;
  const [low, high] = [Math.max(floor, Math.min(least, ...loose)), Math.min(most + reach, Math.max(most, ...loose))];
  const margin = low === high ? Math.abs(low) * 0.1 || 1 : 0;
  const domain = [low - margin, high + margin];
  const type = least > 0 && most / least >= LOG_FROM ? "log" : "linear";
  const ticks = type === "log" ? logTicks(low, high) : 5;
  return { type, domain, ticks, tickFormat: formatTick, clamp: true, insetTop: 8, insetBottom: 24, tickSize: 0 };
}

/** Plot's own draw nine lines to a decade. */
function logTicks(low: number, high: number): number[] {
  const [first, decades] = [Math.floor(Math.log10(low)), Math.log10(high) - Math.log10(low)];
  const leads = decades > 4 ? [1] : decades > 2 ? [1, 3] : [1, 2, 5];
  const powers = Array.from({ length: decades + 2 }, (_, index) => first + index);
  const values = powers.flatMap((power) => leads.map((lead) => Number(`${lead}e${power}`)));
  return thin(
    values.filter((value) => value >= low && value <= high),
    9,
  );
}

/** Every measurement of one experiment, the anchor's above the candidate's. */
export function drawSamples(samples: MeasuredSample[], status: Status, width: number): string {
  const colours = paletteFor("page");
  const fill = ({ side }: MeasuredSample): string => (side === "anchor" ? colours.ink : colours[status]);
  return drawSvg({
    width,
    height: 130,
    marginLeft: 76,
    ariaLabel: "Chart of the anchor's and the candidate's measurements",
    style: { fontSize: "12px", color: colours.muted },
    x: { label: null, inset: 12, grid: true, ticks: width / 110, tickSize: 0, tickFormat: formatTick },
    y: { label: null, domain: ["anchor", "candidate"], tickSize: 0 },
    marks: [Plot.dot(samples, { x: "value", y: "side", r: 5, fill, fillOpacity: 0.45, title: "value" })],
  });
}
