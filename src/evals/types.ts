import type { CommandResult } from "../shell/command.ts";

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

export type TestOutcomes = Record<string, "passed" | "failed" | "skipped">;

export interface FileCoverage {
  /** Line numbers, in order. */
  covered: number[];
  missed: number[];
  /** The line of each branch that was taken, and how many branches there are in all. */
  taken: number[];
  branches: number;
}

export type Coverage = Record<string, FileCoverage>;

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
  tests?: TestOutcomes;
  /** Each measured file, for a coverage goal. */
  coverage?: Coverage;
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

/** What a reader made of a command's output and reports. */
export type Reading = Omit<Observed, keyof Effort> | Omit<Failed, keyof Effort>;

/** Reads one run of a command. It is made before the command starts, so that it can tell a stale report. */
export interface Reader {
  reports?: { settle(): void }[];
  onOutput?(chunk: Buffer, stream: "stdout" | "stderr"): void;
  /** Pays no heed to the exit code. Throws `Unreadable`. */
  read(result: CommandResult): Promise<Found>;
}

export type Found = Pick<Observed, "value"> & Partial<Pick<Observed, "extras" | "tests" | "coverage" | "exhibit">>;
