import { oneLine } from "../base/format.ts";
import { advance, beginProgress, extend, type Progress } from "../convergence/optimisation.ts";
import { movesAnchor, type Row, type Status } from "./row.ts";

const REMEMBERED = { keeps: 10, misses: 14, vetoes: 10, trail: 40, characters: 400 };

/** All that the engine and the brief need of a ledger, in a size that does not grow with it. */
export interface Digest {
  rows: number;
  /** Every row but the baselines. */
  experiments: number;
  counts: Partial<Record<Status, number>>;
  base: string;
  /** The latest baseline. Figures are compared only with those since. */
  baseline: Row;
  anchor: string;
  best: number;
  /** The baseline's value moved by each measured change. Unlike `best`, the machine's drift does not move it. */
  level: number;
  /** The last anchor that was shown to be better: what a simplification must be no worse than. */
  reference: string;
  last: Row;
  keeps: Row[];
  misses: Row[];
  vetoes: Row[];
  /** `level`, thinned to one in `stride` rows, for a sparkline. */
  trail: number[];
  stride: number;
  /** Failures of the environment in a row. */
  outages: number;
  tokens: number;
  dollars: number;
  progress: Progress;
}

/** The digest after one more row. `extendedAt` is the row count at which the user last extended a finished run. */
export function digestRow(before: Digest | undefined, full: Row, extendedAt: number): Digest {
  const shorten = (text: string): string => oneLine(text, REMEMBERED.characters);
  const row = { ...full, hypothesis: shorten(full.hypothesis), reason: shorten(full.reason) };
  const counts = { ...before?.counts, [row.status]: (before?.counts[row.status] ?? 0) + 1 };
  const totals = {
    rows: row.experiment + 1,
    experiments: row.experiment + 1 - (counts.baseline ?? 0),
    counts,
    last: row,
    tokens: (before?.tokens ?? 0) + (row.tokens ?? 0),
    dollars: (before?.dollars ?? 0) + (row.dollars ?? 0),
  };
  const digest = before && row.status !== "baseline" ? afterExperiment(before, row) : afterBaseline(before, row);
  const progress = totals.rows === extendedAt ? extend(digest.progress) : digest.progress;
  return { ...digest, ...totals, progress };
}

type Standing = Omit<Digest, "rows" | "experiments" | "counts" | "last" | "tokens" | "dollars">;

function afterBaseline(before: Digest | undefined, row: Row): Standing {
  const value = row.value ?? 0;
  const figures = { best: value, level: value, trail: [value], stride: 1, outages: 0 };
  const commits = { base: before?.base ?? row.commit, anchor: row.commit, reference: row.commit };
  const lists = { keeps: before?.keeps ?? [], misses: [], vetoes: before?.vetoes ?? [] };
  return { ...figures, ...commits, ...lists, baseline: row, progress: beginProgress(value, row.direction) };
}

function afterExperiment(before: Digest, row: Row): Standing {
  const digest = { ...before, outages: row.code === "environment" ? before.outages + 1 : 0 };
  const simplified = row.code === "simpler" || row.code === "prune";
  if (movesAnchor(row)) {
    digest.anchor = row.commit;
    digest.best = row.value ?? before.best;
    digest.level = levelAfter(before.level, row, simplified);
    if (!simplified) digest.reference = row.commit;
  }
  if (row.status === "keep") digest.keeps = [...before.keeps, row].slice(-REMEMBERED.keeps);
  else if (row.status === "revert") {
    digest.keeps = before.keeps.filter((keep) => keep.experiment !== row.reverts);
    if (row.code === "veto") digest.vetoes = [...before.vetoes, row].slice(-REMEMBERED.vetoes);
  } else digest.misses = [...before.misses, row].slice(-REMEMBERED.misses);

  if (digest.outages === 0) digest.progress = advance(before.progress, { step: row.experiment, best: digest.level });
  if (row.experiment % digest.stride === 0) digest.trail = [...before.trail, digest.level];
  if (digest.trail.length > REMEMBERED.trail) {
    digest.trail = digest.trail.filter((_, index) => index % 2 === 0);
    digest.stride *= 2;
  }
  return digest;
}

function levelAfter(level: number, row: Row, simplified: boolean): number {
  const exact = row.low === row.change && row.high === row.change;
  if (exact || level === 0 || row.code === "preferred") return row.value ?? level;
  if (simplified) return level;
  return level + Math.abs(level) * (row.change ?? 0) * (row.direction === "higher" ? 1 : -1);
}
