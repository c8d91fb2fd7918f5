import { isVoted } from "../evals/schema.ts";
import { readRunPlan } from "../plan/run-plan.ts";
import type { Account } from "../report/account.ts";
import { readLedger } from "../store/ledger.ts";
import type { Row } from "../store/row.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import { withBaseline } from "./select.ts";
import { limitsOf, readingOf } from "./stop-rule.ts";

/** A run's records, as the report and the dashboard tell them. */
export function readAccount(run: Run, readRows: (run: Run) => { rows: Row[] } = readLedger): Account {
  const { state, digest } = withBaseline(readStanding(run));
  const { plan } = readRunPlan(run);
  // A row that was added meanwhile waits for the next reading.
  const written = readRows(run).rows.slice(0, digest.rows);
  // A margin of votes is no percentage of anything. The row's reason gives the count.
  const rows = isVoted(plan.metric) ? written.map((row) => ({ ...row, change: null, low: null, high: null })) : written;
  return { run, plan, state, digest, rows, limits: limitsOf(plan, state), reading: readingOf(plan, state, digest) };
}
