import { formatChange, formatValue, oneLine } from "../base/format.ts";
import { movesAnchor, type Row, type Status } from "../store/row.ts";
import type { Account } from "./account.ts";
import { movesOf } from "./course.ts";

/** More marks than this overlap at any width, and only slow the page. */
const MOST_MARKS = 250;
/** What stands for a longer run. */
const SAMPLE = { moves: 50, others: 100 };

export interface Mark {
  step: number;
  status: Status;
  /** Null when nothing was measured. `low` and `high` are in the metric's unit too. */
  value: number | null;
  low: number | null;
  high: number | null;
  title: string;
}

/** What a chart shows. */
export interface Series {
  metric: string;
  /** What the x axis counts. */
  unit: string;
  target: number | null;
  /** The best so far, wherever it changes and at both ends. */
  line: { step: number; value: number }[];
  marks: Mark[];
  /** How many marks there were before thinning. */
  total: number;
  final: number | null;
}

/** At most `count` of the items, evenly spread, with the first and the last. */
export function thin<T>(items: T[], count: number = MOST_MARKS): T[] {
  if (items.length <= count) return items;
  return Array.from(
    { length: count },
    (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))] as T,
  );
}

/** A run's course, or the part of it from experiment `first` on. */
export function seriesOf(account: Account, first = 0): Series {
  const { digest, plan, state } = account;
  const moves = movesOf(account);
  const rows = account.rows.slice(Math.max(first, digest.baseline.experiment));
  const levelAt = (step: number): number => moves.findLast(({ row }) => row.experiment <= step)?.to ?? digest.level;

  const budget = rows.length > MOST_MARKS ? SAMPLE : undefined;
  const steps = rows.filter(movesAnchor);
  const others = thin(
    rows.filter((row) => !movesAnchor(row)),
    budget?.others,
  );
  const corners = [...rows.slice(0, 1), ...thin(steps), ...rows.slice(-1)];
  const levelBefore = (row: Row): number => levelAt(row.experiment - 1);
  return {
    metric: oneLine(digest.baseline.metric, 80),
    unit: "experiment",
    target: plan.metric.target ?? null,
    line: corners.map(({ experiment }) => ({ step: experiment, value: levelAt(experiment) })),
    marks: [
      ...others.map((row) => markOf(row, levelBefore(row))),
      ...thin(steps, budget?.moves).map((row) => ({
        ...markOf(row, levelBefore(row)),
        value: levelAt(row.experiment),
      })),
    ],
    total: rows.length,
    final: state.final?.final ?? null,
  };
}

/** A verdict rests on the change between pairs, so that places the mark. Its raw value drifts with the machine. */
function markOf(row: Row, level: number): Mark {
  const { experiment, status, change, low, high, value } = row;
  const sign = row.direction === "higher" ? 1 : -1;
  const exact = level === 0 || low === high;
  const place = (share: number | null): number | null =>
    share === null || exact ? null : level + Math.abs(level) * share * sign;
  const figures = [value !== null && formatValue(value), change !== null && formatChange(change, low, high)];
  const title = `${[`#${experiment} ${status}`, ...figures].filter(Boolean).join(", ")}\n${oneLine(row.hypothesis, 100)}`;
  return { step: experiment, status, value: place(change) ?? value, low: place(low), high: place(high), title };
}
