import type { Best, Monitor, MonitorOptions, State, StepReading, StopCode } from "../../lib/monitor.cjs";
import { improvement } from "../verdict/change.ts";
import { advance, beginProgress, type Progress, read } from "./optimisation.ts";
import { KINDS, meetsTarget, type Point, PRESETS, type Reading } from "./reading.ts";
import { beginRevisions, type Revisions, readRevisions, revise } from "./revision.ts";

export type { Direction, Monitor, MonitorOptions, State, StepReading, StopCode } from "../../lib/monitor.cjs";

const STOP_CODES: Partial<Record<State, StopCode>> = {
  "target met": "target",
  oscillating: "oscillation",
  diverging: "divergence",
};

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
      // A count has no noise: one failure fewer is progress, however many are left.
      const floor = noiseFloor ?? (Number.isInteger(point.value) ? 0 : 0.001);
      revisions = revisions ? revise(revisions, point, floor) : beginRevisions(point.value, direction);
      return readRevisions(revisions, { preset, target, patience });
    };
  }
  let progress: Progress | undefined;
  return ({ step, value }) => {
    const best = progress && improvement(direction, progress.best.value, value) <= 0 ? progress.best.value : value;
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
