import { formatValue, plural } from "../base/format.ts";
import { improvement } from "../verdict/change.ts";
import type { Direction } from "../verdict/types.ts";
import { isProgress, meetsTarget, type Point, type Preset, type Reading, type State } from "./reading.ts";

/** All that the rule remembers of a verify-revise loop: plain JSON, of a fixed size. */
export interface Revisions {
  direction: Direction;
  first: number;
  previous: number;
  latest: Point;
  best: Point;
  /** Steps since the last new best, and the best value among them. */
  idle: number;
  setback: number | null;
  /** The latest step beat every other since the best: the loop is climbing out of a setback. */
  recovering: boolean;
  /** Since the best: the last move's sign, how often it changed, and worsenings in a row. */
  heading: number;
  reversals: number;
  worsenings: number;
}

/** Steps with no new best that end the loop. */
const PATIENCE = { thorough: 6, balanced: 4, thrifty: 2 };
const SETTLED = { idle: 0, setback: null, recovering: false, heading: 0, reversals: 0, worsenings: 0 };

export function beginRevisions(value: number, direction: Direction): Revisions {
  const start = { step: 0, value };
  return { direction, first: value, previous: value, latest: start, best: start, ...SETTLED };
}

export function revise(revisions: Revisions, latest: Point, noiseFloor: number): Revisions {
  const { direction, setback, heading } = revisions;
  const { value } = latest;
  const previous = revisions.latest.value;
  const beats = (from: number, to: number): boolean => isProgress(from, to, direction, noiseFloor);
  const best = improvement(direction, revisions.best.value, value) > 0 ? latest : revisions.best;
  const moved = { ...revisions, previous, latest, best };
  if (beats(revisions.best.value, value)) return { ...moved, ...SETTLED };
  const move = Number(beats(previous, value)) - Number(beats(value, previous));
  const recovering = setback !== null && beats(setback, value);
  return {
    ...moved,
    idle: revisions.idle + 1,
    setback: setback === null || recovering ? value : setback,
    recovering,
    heading: move || heading,
    reversals: revisions.reversals + Number(move * heading < 0),
    worsenings: move < 0 ? revisions.worsenings + 1 : 0,
  };
}

export function readRevisions(
  revisions: Revisions,
  options: { preset: Preset; target?: number; patience?: number },
): Reading {
  const { direction, first, previous, latest, best, idle, recovering, reversals, worsenings } = revisions;
  const patience = options.patience ?? PATIENCE[options.preset === "off" ? "balanced" : options.preset];
  const [from, to, mark] = [previous, latest.value, best.value].map(formatValue);
  const reading = (state: State, reason: string, exhausted = false): Reading => {
    const stop = state === "target met" || (exhausted && options.preset !== "off");
    return { state, reason, stop, nearStall: !stop && !recovering && idle >= patience / 2, best };
  };

  if (meetsTarget(latest.value, options.target, direction)) return reading("target met", `${to} meets the target.`);
  if (latest.step === 0) return reading("converging", `It starts at ${to}.`);
  if (idle === 0) {
    const gap = Math.abs(previous - (options.target ?? 0));
    const fast = improvement(direction, previous, latest.value) >= gap / 2;
    return reading(fast ? "fast converging" : "converging", `It went from ${from} to ${to}, the best so far.`);
  }
  if (recovering && (reversals < 2 || idle < patience)) {
    return reading("converging", `It went from ${from} to ${to}, on the way back to the best, ${mark}.`);
  }
  if (worsenings >= 2) {
    // Losing ground that the loop itself won is forgiven for one step longer than ending up behind the start.
    const allowed = patience / 2 + Number(improvement(direction, first, latest.value) >= 0);
    const reason = `It got worse ${worsenings} times in a row, to ${to}; the best was ${mark}.`;
    return reading("diverging", reason, worsenings >= allowed || idle >= patience);
  }
  const since = `${plural(idle, "step")} without beating ${mark}`;
  if (reversals >= 2) return reading("oscillating", `It has gone up and down for ${since}.`, idle >= patience);
  return reading("stalling", `It is at ${to}, after ${since}.`, idle >= patience);
}
