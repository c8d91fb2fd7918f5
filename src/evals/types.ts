/** Where and how one eval runs, once. */
export interface EvalContext {
  /** The root of a built checkout, or the user's own for a governed task. */
  cwd: string;
  /** The commit that it holds and the run's base, for evals that read the diff. */
  commit: string;
  base: string;
  /** Holds `DEEPLOOP_SEED` and a fresh `TMPDIR`. */
  env: Record<string, string | undefined>;
  signal?: AbortSignal;
}

interface Effort {
  seconds: number;
  /** The command's output, head and tail, for the log. */
  output: string;
  /** The machine slept meanwhile: the engine throws the observation away. */
  slept: boolean;
}

/** What one run of an eval showed. Plain JSON, so that a worker can send it. */
export interface Observed extends Effort {
  ok: true;
  /** Finite. Null for a guard that only passes, and for an eval that is judged by votes. */
  value: number | null;
  /** Other `METRIC` names. */
  extras: Record<string, number>;
  /** Each test by name, for a test suite. */
  tests?: Record<string, "passed" | "failed" | "skipped">;
  /** What a judge or the user is shown. */
  exhibit?: string;
}

export interface Failed extends Effort {
  ok: false;
  /** Stable, such as "failed", "timeout", "no_value", "two_values" or "bad_report". */
  code: string;
  /** The end of a sentence that begins with the eval's name: "exited with code 1". */
  reason: string;
}

export type Observation = Observed | Failed;
