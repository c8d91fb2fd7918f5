import { formatValue, plural } from "../base/format.ts";
import type { Direction } from "../verdict/types.ts";
import { improvement, isProgress, type Point, type Preset, type Reading } from "./reading.ts";

export type { Preset, Reading, State } from "./reading.ts";

/** All that the rule remembers of a run: plain JSON, of a fixed size. */
export interface Progress {
  direction: Direction;
  best: Point;
  /** Attempts since the run began or was extended, and since its last gain. */
  attempts: number;
  idle: number;
  /** The sum of the gains, and their recent average per attempt. */
  total: number;
  rate: number;
}

const DECAY = 0.5 ** (1 / 3);
const WARNING = 4;
const RULES = {
  thorough: { threshold: 0.0003, first: 40 },
  balanced: { threshold: 0.003, first: 25 },
  thrifty: { threshold: 0.012, first: 15 },
};

export function beginProgress(baseline: number, direction: Direction): Progress {
  return { direction, best: { step: 0, value: baseline }, attempts: 0, idle: 0, total: 0, rate: 0 };
}

/** `best` is the anchor's value after the attempt. `noiseFloor` is the relative gain below which there is no progress. */
export function advance(progress: Progress, attempt: { step: number; best: number; noiseFloor?: number }): Progress {
  const { direction, best } = progress;
  const real = isProgress(best.value, attempt.best, direction, attempt.noiseFloor ?? 0);
  const gain = real ? improvement(best.value, attempt.best, direction) : 0;
  return {
    direction,
    best: attempt.best === best.value ? best : { step: attempt.step, value: attempt.best },
    attempts: progress.attempts + 1,
    idle: real ? 0 : progress.idle + 1,
    total: progress.total + gain,
    rate: progress.rate * DECAY + gain * (1 - DECAY),
  };
}

/** Fresh patience, for a finished run that the user resumes. */
export function extend(progress: Progress): Progress {
  return { ...beginProgress(progress.best.value, progress.direction), best: progress.best };
}

export function read(progress: Progress, options: { preset: Preset; targetMet?: boolean }): Reading {
  const { best, total, rate, attempts, idle } = progress;
  const reason = `The best is ${formatValue(best.value)}, and ${plural(idle, "attempt")} since brought no gain.`;
  if (options.targetMet)
    return { state: "target met", reason: "The target is met.", stop: true, nearStall: false, best };
  const { threshold, first } = RULES[options.preset === "off" ? "balanced" : options.preset];
  const stalledIn = (more: number): boolean =>
    total === 0 ? attempts + more >= first : attempts + more >= 5 && rate * DECAY ** more < threshold * total;
  const stop = options.preset !== "off" && stalledIn(0);
  const nearStall = options.preset !== "off" && !stop && stalledIn(WARNING);
  return { state: stalledIn(WARNING) ? "stalling" : "converging", reason, stop, nearStall, best };
}
