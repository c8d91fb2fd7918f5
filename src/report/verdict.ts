import { formatChange, formatPercent, formatValue, oneLine } from "../base/format.ts";
import type { Row } from "../store/row.ts";
import { shortHash } from "./account.ts";
import type { Contribution } from "./course.ts";

export interface VerdictView extends Pick<Row, "experiment" | "status" | "reason"> {
  title: string;
  commit: string;
  value: string;
  /** "5.1% better", and "3.9% to 6.4%". */
  change: string;
  interval: string;
  /** The two as one phrase, or the reason where nothing was measured. */
  result: string;
}

/** A row in words. */
export function verdictOf(row: Row): VerdictView {
  const { experiment, status, change, low, high } = row;
  const reason = oneLine(row.reason, 300);
  const size = change === null ? "" : formatChange(change);
  const result = change === null ? reason : formatChange(change, low, high);
  return {
    experiment,
    status,
    reason,
    title: oneLine(row.hypothesis, 200) || (status === "baseline" ? "The starting point" : reason),
    commit: shortHash(row.commit),
    value: row.value === null ? "" : formatValue(row.value),
    change: size,
    interval: change === null ? "" : result.slice(size.length + 2, -1),
    result,
  };
}

export function keepOf({ row, share }: Contribution): VerdictView & { share: string; percent: number } {
  return { ...verdictOf(row), share: share === null ? "" : formatPercent(share), percent: (share ?? 0) * 100 };
}
