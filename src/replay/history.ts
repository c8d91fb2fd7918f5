import type { Preset, Progress } from "../convergence/optimisation.ts";
import type { Direction } from "../verdict/types.ts";

/** A finished or running optimisation, whichever tool wrote its ledger. */
export interface History {
  metric: string;
  direction: Direction;
  baseline: number;
  experiments: Experiment[];
  /** From the plan beside deeploop's own ledger. */
  preset?: Preset;
  target?: number;
  /** What was assumed or left out in reading it. */
  notes: string[];
}

export interface Experiment {
  /** What the monitor knew once it had run. */
  progress: Progress;
  /** The best value by then, as the ledger has it, and the gain by then. */
  best: number;
  gained: number;
  seconds?: number | null;
  tokens?: number | null;
}

/** What the user says of a ledger, which overrides what it says of itself. */
export interface Hints {
  direction?: Direction;
  metric?: string;
}
