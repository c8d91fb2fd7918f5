import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { writeAtomically } from "./files.ts";
import { exclusively } from "./lock.ts";
import type { Run } from "./run.ts";

/** A run's four records. Each has a copy that `git clean -fdx` cannot reach. */
export type RecordName = "plan.json" | "state.json" | "results.tsv" | "journal.md";

/** Runs `work` while no other process changes the run's records. Not re-entrant. */
export function withRecords<T>(run: Run, work: () => T): T {
  if (!existsSync(run.mirror) && !existsSync(run.dir)) {
    throw new DeeploopError("no_run", `The run "${run.tag}" is gone. \`deeploop list\` shows the others.`);
  }
  return exclusively(join(run.mirror, "records.lock"), work);
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

export function writeRecord(run: Run, name: RecordName, text: string): void {
  for (const folder of [run.dir, run.mirror]) writeAtomically(join(folder, name), text);
}

/** Appends to a record and its copy, which first catches up with any edit of the user's. */
export function appendRecord(run: Run, name: RecordName, text: string, { durable = false } = {}): void {
  const [file, copy] = [join(run.dir, name), join(run.mirror, name)];
  const inStep = sizeOf(file) === sizeOf(copy);
  mkdirSync(run.dir, { recursive: true });
  appendFileSync(file, text, { flush: durable });
  if (inStep) appendFileSync(copy, text);
  else writeAtomically(copy, readFileSync(file));
}

/**
 * Brings back deleted records. The state returns only when the ledger was lost with it, as `git clean` does: on its
 * own, deleting it is how a user asks for it to be rebuilt. Call with the records' lock.
 */
export function restoreRecords(run: Run): void {
  const names: RecordName[] = ["plan.json", "journal.md", "results.tsv"];
  if (!existsSync(join(run.dir, "results.tsv"))) names.unshift("state.json");
  for (const name of names) {
    const [file, copy] = [join(run.dir, name), join(run.mirror, name)];
    if (!existsSync(file) && existsSync(copy)) writeAtomically(file, readFileSync(copy));
  }
}
