import { formatChange, formatValue, oneLine, plural } from "../base/format.ts";
import type { Digest } from "../store/digest.ts";
import { type Row, STATUSES } from "../store/row.ts";
import type { Figures } from "../store/state.ts";
import type { Estimate } from "../verdict/types.ts";

export function figuresOf({ anchorValue, value, change, low, high, measurements }: Estimate): Figures {
  return { baseline: anchorValue, final: value, change, low, high, samples: measurements };
}

/** "ms: 52.1 to 41.2, 20.9% better (19.6% to 22.0%)". */
export function describeFinal(metric: string, { baseline, final, change, low, high, samples }: Figures): string {
  // The user's own choices are not put to them again, and have no size.
  const size = samples === 0 ? "a count of the changes that won their vote" : formatChange(change, low, high);
  return `${metric}: ${formatValue(baseline)} to ${formatValue(final)}, ${size}`;
}

/** "12 experiments: 3 keep, 8 discard, 1 crash". */
export function describeCounts({ experiments, counts }: Digest): string {
  const parts = STATUSES.flatMap((status) =>
    status !== "baseline" && counts[status] ? `${counts[status]} ${status}` : [],
  );
  return `${plural(experiments, "experiment")}${parts.length > 0 ? `: ${parts.join(", ")}` : ""}`;
}

export function liveKeepCount({ counts }: Digest): number {
  return (counts.keep ?? 0) - (counts.revert ?? 0);
}

/** One line for a row: "#3 keep: ms 41.2, 8.1% better (6.9% to 9.4%)". */
export function describeRow(row: Row): string {
  const figure = row.value === null ? oneLine(row.reason, 200) : `${row.metric} ${formatValue(row.value)}`;
  const change = row.change === null ? "" : `, ${formatChange(row.change, row.low, row.high)}`;
  return `#${row.experiment} ${row.status}: ${figure}${change}`;
}
