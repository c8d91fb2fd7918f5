import type { Direction } from "../verdict/types.ts";

export const STATUSES = ["baseline", "keep", "discard", "inconclusive", "crash", "rejected", "revert"] as const;
export type Status = (typeof STATUSES)[number];

/** One line of `results.tsv`. */
export interface Row {
  /** The row's place, from 0. */
  experiment: number;
  status: Status;
  commit: string;
  /** The anchor that it was measured against. */
  anchor: string;
  value: number | null;
  /** Relative to the anchor, and positive is better; `low` and `high` are its 95% interval. */
  change: number | null;
  low: number | null;
  high: number | null;
  samples: number | null;
  seconds: number | null;
  /** Spent since the row before. */
  tokens: number | null;
  dollars: number | null;
  /** The run's working seconds so far: neither pauses nor sleep count. */
  elapsed: number | null;
  time: string;
  metric: string;
  direction: Direction;
  code: string;
  /** The keep that a `revert` row removes. */
  reverts: number | null;
  /** Recognises a change that is offered again. In a baseline row, the plan's method. */
  patch: string;
  reason: string;
  hypothesis: string;
}

/** Whether the row's commit became the anchor. */
export function movesAnchor({ status }: Pick<Row, "status">): boolean {
  return status === "keep" || status === "baseline" || status === "revert";
}
