import { join } from "node:path";
import type { ErrorReport } from "../base/errors.ts";
import type { Run } from "../store/run.ts";
import type { AuditFinding } from "./audit.ts";
import type { Proposal, Tried } from "./experiment.ts";
import type { MergeOrder, MergeResult } from "./merge.ts";

/** Work that runs the plan's commands, and so is done by a runner that outlives whoever asked. */
export type Job =
  | { kind: "start" }
  | ({ kind: "try" } & Proposal)
  /** Recovers from a kill, takes up an amended plan, and finishes the run if it is due. */
  | { kind: "recover" }
  | { kind: "finish"; prune?: boolean }
  | { kind: "revert"; experiment: number }
  | ({ kind: "merge" } & MergeOrder);

export interface Results {
  start: { findings: AuditFinding[] };
  try: Tried;
  recover: { findings: AuditFinding[] };
  finish: { pruned: number[] };
  revert: Tried;
  merge: MergeResult;
}

export type Outcome<Kind extends Job["kind"] = Job["kind"]> = {
  [K in Kind]: { kind: K; result: Results[K]; error?: undefined } | { kind: K; result?: undefined; error: ErrorReport };
}[Kind];

/** Who holds the run's lock: a runner with one job, or a process that keeps the run to itself. */
export interface Holder {
  id: string;
  job: Job | { kind: "drive" | "drop" };
}

export interface Activity {
  id: string;
  pid: number;
  text: string;
}

/** Apart from the run's own folders, so that the outcome of a failed start outlasts them. */
export function jobFolder(run: Run): string {
  return join(run.gitDir, "deeploop", "jobs", run.tag);
}

export function jobFile(
  run: Run,
  name: "runner.lock" | "gate.lock" | "holder.json" | "activity.json" | "unclaimed.json" | "runner.log",
): string {
  return join(jobFolder(run), name);
}

export function outcomeFile(run: Run, id: string): string {
  return join(jobFolder(run), `outcome-${id}.json`);
}
