import type { Direction } from "../verdict/types.ts";
import { advance, beginProgress, type Progress, read } from "./optimisation.ts";
import { improvement, meetsTarget, type Point, PRESETS, type Preset, type Reading, type State } from "./reading.ts";
import { beginRevisions, type Revisions, readRevisions, revise } from "./revision.ts";

export type { Direction, Preset, State };

export const KINDS = ["verify-revise", "optimisation"] as const;

/** In a verify-revise loop the error should fall nearly every step. In an optimisation most attempts fail. */
export type Kind = (typeof KINDS)[number];

/** Which rule ended a loop. */
export type StopCode = "target" | "stall" | "oscillation" | "divergence" | "limit";

export interface MonitorOptions {
  /** Default "verify-revise". */
  kind?: Kind;
  /** Which way is better. Default "lower". */
  direction?: Direction;
  /** Good enough. Default 0 for a verify-revise loop where lower is better, else none; null is none. */
  target?: number | null;
  /** Default "balanced". */
  preset?: Preset;
  /** Steps with no new best that end a verify-revise loop, in place of the preset's. */
  patience?: number;
  /** A backstop: the most steps after the first value. Default none. */
  maxSteps?: number;
  /** A gain smaller than this fraction of the best value is no progress. Default 0.001 in verify-revise, else 0. */
  noiseFloor?: number;
  /** Sees each reading. `recorder` from "deeploop/record" fits here. */
  onReading?: (reading: StepReading) => void;
}

export interface StepReading extends Reading, Point {
  /** Null while the loop should go on. */
  code: StopCode | null;
}

export interface Best<Attempt> extends Point {
  attempt: Attempt;
}

export interface Monitor<Attempt = void> {
  /** Takes the next value, with whatever produced it. The first is the baseline, step 0. */
  observe(value: number, attempt: Attempt): StepReading;
  /** True until a reading says to stop, and before the first. */
  shouldContinue(): boolean;
  /** The earliest step with the best value. Throws before the first value. */
  best(): Best<Attempt>;
}

const STOP_CODES: Partial<Record<State, StopCode>> = {
  "target met": "target",
  oscillating: "oscillation",
  diverging: "divergence",
};

/** Watches one loop. It keeps the best attempt and no other, so memory stays flat however long the loop runs. */
export function createMonitor<Attempt = void>(options: MonitorOptions = {}): Monitor<Attempt> {
  checkOptions(options);
  const next = readerFor(options);
  const { maxSteps = Infinity, onReading } = options;
  let last: StepReading | undefined;
  let best: Best<Attempt> | undefined;
  return {
    observe(value, attempt) {
      if (!Number.isFinite(value)) throw new TypeError(`observe expects a finite number, but got ${show(value)}.`);
      const step = last ? last.step + 1 : 0;
      const reading = next({ step, value });
      if (reading.best.step === step) best = { step, value, attempt };
      last = { step, value, ...reading, code: reading.stop ? (STOP_CODES[reading.state] ?? "stall") : null };
      if (!last.stop && step >= maxSteps) {
        const reason = `${last.reason} That was the last of the ${maxSteps} allowed.`;
        last = { ...last, reason, stop: true, nearStall: false, code: "limit" };
      }
      onReading?.(last);
      return last;
    },
    shouldContinue: () => !last?.stop,
    best() {
      if (!best) throw new Error("There is no best step yet: call observe first.");
      return best;
    },
  };
}

function readerFor(options: MonitorOptions): (point: Point) => Reading {
  const { kind = "verify-revise", direction = "lower", preset = "balanced", patience, noiseFloor } = options;
  if (kind === "verify-revise") {
    const target = options.target === undefined && direction === "lower" ? 0 : (options.target ?? undefined);
    let revisions: Revisions | undefined;
    return (point) => {
      revisions = revisions ? revise(revisions, point, noiseFloor ?? 0.001) : beginRevisions(point.value, direction);
      return readRevisions(revisions, { preset, target, patience });
    };
  }
  let progress: Progress | undefined;
  return ({ step, value }) => {
    const best = progress && improvement(progress.best.value, value, direction) <= 0 ? progress.best.value : value;
    progress = progress ? advance(progress, { step, best, noiseFloor }) : beginProgress(value, direction);
    return read(progress, { preset, targetMet: meetsTarget(best, options.target ?? undefined, direction) });
  };
}

type Rule = [expected: string, holds: (given: never) => boolean];

const oneOf = (names: readonly string[]): Rule => [names.map(show).join(" or "), (given) => names.includes(given)];
const COUNT: Rule = ["a whole number above 0", (given) => Number.isInteger(given) && given > 0];

const OPTIONS: Record<keyof MonitorOptions, Rule> = {
  kind: oneOf(KINDS),
  direction: oneOf(["lower", "higher"]),
  preset: oneOf(PRESETS),
  target: ["a finite number or null", (given) => given === null || Number.isFinite(given)],
  patience: COUNT,
  maxSteps: COUNT,
  noiseFloor: ["a fraction from 0 to below 1", (given) => Number.isFinite(given) && given >= 0 && given < 1],
  onReading: ["a function", (given) => typeof given === "function"],
};

/** Checked by hand, as the library loads no other package. */
function checkOptions(options: MonitorOptions): void {
  for (const [name, given] of Object.entries(options)) {
    if (!Object.hasOwn(OPTIONS, name)) {
      throw new TypeError(`Unknown option "${name}". Options: ${Object.keys(OPTIONS).join(", ")}.`);
    }
    const [expected, holds] = OPTIONS[name as keyof MonitorOptions];
    if (given !== undefined && !holds(given as never)) {
      throw new TypeError(`${name} must be ${expected}, but got ${show(given)}.`);
    }
  }
  if (options.kind === "optimisation" && options.patience !== undefined) {
    throw new TypeError("patience is for verify-revise loops. An optimisation's comes from its gains and the preset.");
  }
}

function show(given: unknown): string {
  return typeof given === "string" ? JSON.stringify(given) : String(given);
}
