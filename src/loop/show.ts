import { patchBetween } from "../git/diff.ts";
import { type Details, logFile, readDetails } from "../store/details.ts";
import { readRow } from "../store/ledger.ts";
import type { Row } from "../store/row.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";

export interface Shown extends Row {
  diff: string;
  details: Details | null;
  log: string;
}

/** One experiment with its evidence. */
export async function showExperiment(run: Run, experiment: number): Promise<Shown> {
  readStanding(run);
  const row = readRow(run, experiment);
  const diff = await patchBetween(run.root, row.anchor, row.commit);
  return { ...row, diff, details: readDetails(run, experiment) ?? null, log: logFile(run, experiment) };
}
