import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ChangedFile } from "../git/diff.ts";
import type { Side } from "../verdict/types.ts";
import { readNote, writeAtomically, writeNote } from "./files.ts";
import type { Run } from "./run.ts";

export interface MeasuredSample {
  side: Side;
  /** Which of the two checkouts it ran in. */
  slot: number;
  seed: number;
  value: number;
  seconds: number;
}

export interface GuardResult {
  name: string;
  passed: boolean;
  value: number | null;
  reason: string;
}

/** The evidence behind a row, kept in `logs/<n>.json`. */
export interface Details {
  files: ChangedFile[];
  samples: MeasuredSample[];
  guards: GuardResult[];
  /** The candidate's other `METRIC` names. */
  extras: Record<string, number>;
}

function fileOf(run: Run, experiment: number, extension: string): string {
  return join(run.dir, "logs", `${experiment}.${extension}`);
}

export function logFile(run: Run, experiment: number): string {
  return fileOf(run, experiment, "log");
}

export function writeDetails(run: Run, experiment: number, details: Details, log: string): void {
  writeNote(fileOf(run, experiment, "json"), { version: 1, ...details });
  writeAtomically(logFile(run, experiment), log);
}

/** Undefined once the logs are deleted: they are not mirrored. */
export function readDetails(run: Run, experiment: number): Details | undefined {
  return readNote<Details>(fileOf(run, experiment, "json"));
}

export function readLog(run: Run, experiment: number): string {
  return existsSync(logFile(run, experiment)) ? readFileSync(logFile(run, experiment), "utf8") : "";
}
