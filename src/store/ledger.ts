import { appendFileSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { decodeText, MEBIBYTE, readBytes, writeAtomically } from "./files.ts";
import { formatRow, type Layout, parseLedger, parseRow } from "./ledger-format.ts";
import { appendRecord } from "./mirror.ts";
import type { Row } from "./row.ts";
import type { Run } from "./run.ts";

const LARGEST = 256 * MEBIBYTE;
const NEWLINE = 10;

export function ledgerFile(run: Run): string {
  return join(run.dir, "results.tsv");
}

/** Every row. Time grows with the run, so hot paths use the digest. */
export function readLedger(run: Run): { layout: Layout; rows: Row[] } {
  const file = ledgerFile(run);
  const bytes = readBytes(file, LARGEST);
  // A line cut short may end in the middle of a character.
  return parseLedger(decodeText(bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1), file), file);
}

/** Call with the records' lock. */
export function appendRow(run: Run, row: Row, layout: Layout): void {
  appendRecord(run, "results.tsv", formatRow(row, layout), { durable: true });
}

/**
 * Mends the end of a ledger. What an editor or a fault cut off comes back from the copy, which is never ahead; a line
 * that a kill left half written is set aside. True if rows came back. Call with the records' lock.
 */
export function mendLedger(run: Run): boolean {
  const [file, copy] = [ledgerFile(run), join(run.mirror, "results.tsv")];
  const found = readFileSync(file);
  const copied = existsSync(copy) ? readFileSync(copy) : found;
  const cutOff = copied.length > found.length && copied.subarray(0, found.length).equals(found);
  if (cutOff) writeAtomically(file, copied);
  const bytes = cutOff ? copied : found;
  const end = bytes.lastIndexOf(NEWLINE) + 1;
  if (end < bytes.length) {
    appendFileSync(join(run.dir, "results.torn"), Buffer.concat([bytes.subarray(end), Buffer.of(NEWLINE)]));
    truncateSync(file, end);
  }
  return cutOff;
}

/** The rows whose `patch` begins with `prefix`, found without parsing the others. */
export function rowsWithPatch(run: Run, prefix: string, layout: Layout): Row[] {
  const file = ledgerFile(run);
  const bytes = readFileSync(file);
  const rows: Row[] = [];
  for (let at = bytes.indexOf(prefix); at !== -1; ) {
    const end = bytes.indexOf(NEWLINE, at) + 1;
    if (end === 0) break;
    rows.push(parseRow(decodeText(bytes.subarray(bytes.lastIndexOf(NEWLINE, at) + 1, end), file), layout, file));
    at = bytes.indexOf(prefix, end);
  }
  return rows.filter((row) => row.patch.startsWith(prefix));
}

/** The keeps that are in the anchor: those that no later row reverted. */
export function liveKeeps(rows: Row[]): Row[] {
  const reverted = new Set(rows.map((row) => row.reverts));
  return rows.filter((row) => row.status === "keep" && !reverted.has(row.experiment));
}

export function readRow(run: Run, experiment: number): Row {
  const { rows } = readLedger(run);
  const row = rows[experiment];
  if (row) return row;
  throw new DeeploopError(
    "no_experiment",
    `There is no experiment ${experiment}. They go from 0 to ${rows.length - 1}.`,
  );
}
