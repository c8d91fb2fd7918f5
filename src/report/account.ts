import type { Reading } from "../convergence/reading.ts";
import type { Limits, Plan } from "../plan/schema.ts";
import type { Digest } from "../store/digest.ts";
import type { Row } from "../store/row.ts";
import type { Run } from "../store/run.ts";
import type { State } from "../store/state.ts";

/** All that is known of a run with a baseline. The report and the dashboard both tell it. */
export interface Account {
  run: Run;
  plan: Plan;
  state: State;
  digest: Digest;
  rows: Row[];
  limits: Limits;
  reading: Reading;
}

export function shortHash(commit: string): string {
  return commit.slice(0, 12);
}
