import { formatPercent, formatValue, plural } from "../base/format.ts";
import { improvement } from "../verdict/change.ts";
import type { Direction } from "../verdict/types.ts";
import { isProgress, type Point, type Preset, type Reading } from "./reading.ts";

export type { Preset, Reading } from "./reading.ts";

/**
 * All that the rule remembers of a run: plain JSON, of a fixed size.
 *
 * Each gain earns patience by its share of the gain so far: `STRIDE * log2(share / floor)` attempts, and at least
 * `STRIDE`. The run has stalled when the patience of every gain has run out.
 */
export interface Progress {
  direction: Direction;
  best: Point;
  /** Attempts since the run began or was extended. */
  attempts: number;
  /** The sum of the gains and the largest of them, in the metric's unit. */
  total: number;
  largest: number;
  /** The last gain: which attempt it was, and its share. */
  last: { attempt: number; share: number } | null;
  /** The most of `attempt + STRIDE * log2(share)` over the gains, from which any preset's deadline follows. */
  credit: number;
  /** The attempt before which no preset ends the run. */
  earliest: number;
}

/** The share of the gain so far below which a gain earns only the least patience. */
const FLOORS = { thorough: 0.001, balanced: 0.015, thrifty: 0.04 };
const STRIDE = 3;
/** A run with no gain yet has two strides more than any gain can earn: first gains are often slow to come. */
const OPENING_CREDIT = 2 * STRIDE;
/** A gain of this much of the value is never measured against one earlier gain that outweighs all the others. */
const SUBSTANTIAL = 0.005;
/** A gain of this much of the value earns two strides, however far the run has come. */
const LARGE = 0.05;
const FAST_SHARE = 0.2;
const WARNING_ATTEMPTS = 4;

export function beginProgress(baseline: number, direction: Direction): Progress {
  const best = { step: 0, value: baseline };
  return { direction, best, attempts: 0, total: 0, largest: 0, last: null, credit: OPENING_CREDIT, earliest: 0 };
}

/** `best` is the anchor's value after the attempt. `noiseFloor` is the relative gain below which there is no progress. */
export function advance(progress: Progress, attempt: { step: number; best: number; noiseFloor?: number }): Progress {
  const { direction, largest, last, credit } = progress;
  const before = progress.best.value;
  const gain = improvement(direction, before, attempt.best);
  const attempts = progress.attempts + 1;
  const next = {
    ...progress,
    attempts,
    best: gain === 0 ? progress.best : { step: attempt.step, value: attempt.best },
  };
  if (gain < 0) {
    // A revert took back earlier gains, so later ones are no longer compared with them.
    const total = Math.max(0, progress.total + gain);
    return { ...next, total, largest: Math.min(largest, total) };
  }
  const reaches = (fraction: number): boolean => isProgress(before, attempt.best, direction, fraction);
  if (!reaches(attempt.noiseFloor ?? 0)) return next;

  const total = progress.total + gain;
  const overshadowed = largest > total / 2 && reaches(SUBSTANTIAL);
  const share = gain / (overshadowed ? Math.max(gain, total - largest) : total);
  return {
    ...next,
    total,
    largest: Math.max(largest, gain),
    last: { attempt: attempts, share: gain / total },
    credit: Math.max(last ? credit : 0, attempts + STRIDE * Math.log2(share)),
    earliest: Math.max(progress.earliest, attempts + (reaches(LARGE) ? 2 * STRIDE : STRIDE)),
  };
}

/** Fresh patience, for a finished run that the user resumes. */
export function extend(progress: Progress): Progress {
  return { ...beginProgress(progress.best.value, progress.direction), best: progress.best };
}

/** How many more gainless attempts end the run. Zero or less: it has stalled. */
export function attemptsLeft({ credit, earliest, attempts }: Progress, floor: number): number {
  return Math.max(Math.ceil(credit - STRIDE * Math.log2(floor)), earliest) - attempts;
}

export function read(progress: Progress, options: { preset: Preset; targetMet?: boolean }): Reading {
  const { best, last, attempts } = progress;
  if (options.targetMet) {
    const reason = `${formatValue(best.value)} meets the target.`;
    return { state: "target met", reason, stop: true, nearStall: false, best };
  }
  const watching = options.preset !== "off";
  const left = attemptsLeft(progress, FLOORS[options.preset === "off" ? "balanced" : options.preset]);
  const idle = attempts - (last?.attempt ?? 0);
  const stalling = left <= WARNING_ATTEMPTS && idle > 0;
  const fast = last !== null && last.share >= FAST_SHARE && idle < STRIDE;
  const stop = watching && left <= 0;
  const nearStall = watching && stalling && !stop;
  const outlook = nearStall ? `; ${left} more without one will end the run` : "";
  const state = stalling ? "stalling" : fast ? "fast converging" : "converging";
  return { state, reason: `${describe(progress, idle)}${outlook}.`, stop, nearStall, best };
}

function describe({ last, attempts }: Progress, idle: number): string {
  if (!last) return attempts === 0 ? "Nothing has been tried yet" : `No gain in ${plural(attempts, "attempt")}`;
  const size = last.share === 1 ? "all" : formatPercent(last.share);
  if (idle === 0) return `The last attempt brought ${size} of the gain so far`;
  return `No gain in ${plural(idle, "attempt")}, since one that brought ${size} of the gain so far`;
}
