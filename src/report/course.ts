import { type Digest, digestRow } from "../store/digest.ts";
import { liveKeeps } from "../store/ledger.ts";
import { movesAnchor, type Row } from "../store/row.ts";
import { improvement } from "../verdict/change.ts";
import type { Account } from "./account.ts";

/** One move of the anchor, in the digest's `level`, which the machine's drift leaves alone. */
export interface Move {
  row: Row;
  from: number;
  to: number;
}

export interface Contribution {
  row: Row;
  /** Of all the live keeps' gain. Null before the latest baseline. */
  share: number | null;
}

/** The latest baseline and each move since. Figures from before it were measured another way. */
export function movesOf({ rows, digest }: Account): Move[] {
  let before: Digest | undefined;
  return rows
    .slice(digest.baseline.experiment)
    .filter(movesAnchor)
    .map((row) => {
      const from = before?.level;
      before = digestRow(before, row, 0);
      return { row, from: from ?? before.level, to: before.level };
    });
}

/** What each keep that is still in the anchor brought, in the order of the run. */
export function contributionsOf(account: Account): Contribution[] {
  const moves = movesOf(account);
  // By ratios, halving a time counts the same early or late. Values that reach zero have none, and tests and lines add up.
  const scale = account.plan.metric.mode === "command" && moves.every(({ to }) => to > 0) ? Math.log : Number;
  const gains = new Map(moves.map(({ row, from, to }) => [row, improvement(row.direction, scale(from), scale(to))]));
  const keeps = liveKeeps(account.rows).map((row) => ({ row, gain: gains.get(row) ?? null }));
  const total = keeps.reduce((sum, { gain }) => sum + Math.max(0, gain ?? 0), 0);
  return keeps.map(({ row, gain }) => ({ row, share: gain === null ? null : Math.max(0, gain) / (total || 1) }));
}

/** The `count` that brought most, still in the order of the run. */
export function largest(contributions: Contribution[], count: number): Contribution[] {
  const chosen = new Set(contributions.toSorted((a, b) => (b.share ?? 0) - (a.share ?? 0)).slice(0, count));
  return contributions.filter((one) => chosen.has(one));
}
