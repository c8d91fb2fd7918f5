import type { Observation } from "../evals/types.ts";

/** What to run: the build alone, one of the plan's named commands, or the guard with this index. */
export type Step = "build" | "metric" | "holdout" | "profile" | number;

/** Measurements that belong together, on one machine. Plain JSON. */
export interface Order {
  step: Step;
  /** In the order given, each commit in its checkout, 0 or 1. All are built before any is measured. */
  runs: { commit: string; slot: number }[];
  seed: number;
  /** The run's base, for evals that read the diff. */
  base: string;
  /** Whether load could disturb the run's figures, so that it needs the machine to itself. */
  timed: boolean;
  /** Seconds after which each run is ended, if that is sooner than the step's own timeout. */
  timeout?: number;
}

/** A pair of checkouts on one machine. */
export interface Station {
  /** One observation for each run. After a failure the others may be null; a failed set-up or build has that code. */
  measure(order: Order): Promise<(Observation | null)[]>;
  /** The checkout that holds this commit built, if that is known. */
  slotOf(commit: string): number | undefined;
}

/** Where a run's commits are measured: on this machine, or by workers. */
export interface Bench {
  /** Orders may go to unlike machines, so a value counts only beside its pair. */
  pairsOnly: boolean;
  /** Gives `work` a station to itself. Not re-entrant. */
  lease<T>(work: (station: Station) => Promise<T>): Promise<T>;
}
