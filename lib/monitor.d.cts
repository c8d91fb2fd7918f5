/** Watches one loop. It keeps the best attempt and no other, so memory stays flat however long the loop runs. */
export function createMonitor<Attempt = void>(options?: MonitorOptions): Monitor<Attempt>;

export type Direction = "lower" | "higher";

/** One vocabulary for optimisations and for verify-revise loops. */
export type State = "fast converging" | "converging" | "stalling" | "oscillating" | "diverging" | "target met";

/** How patient the monitor is. With "off" it still reads the loop, but stops only at the target. */
export type Preset = "thorough" | "balanced" | "thrifty" | "off";

export interface Point {
  /** 0 is the baseline. */
  step: number;
  value: number;
}

export interface Reading {
  state: State;
  /** One sentence. */
  reason: string;
  stop: boolean;
  /** The stop is a few gainless steps away: time for a different kind of idea. */
  nearStall: boolean;
  best: Point;
}

/** In a verify-revise loop the error should fall nearly every step. In an optimisation most attempts fail. */
export type Kind = "verify-revise" | "optimisation";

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
