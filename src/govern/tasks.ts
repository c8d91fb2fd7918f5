import { existsSync, readdirSync } from "node:fs";
import type { Direction, State, StopCode } from "../convergence/index.ts";
import { readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";

export interface Turn {
  /** 0 is the checkout as the task began. */
  turn: number;
  at: string;
  /** The snapshot of the checkout. */
  commit: string;
  /** False when nothing changed, so that the verifier did not run. */
  verified: boolean;
  /** Null, as is `state`, when the verifier gave no number. */
  value: number | null;
  state: State | null;
  reason: string;
}

/** One governed task, as it is stored and as `--json` and the dashboard show it. */
export interface GovernedTask {
  version: 1;
  id: string;
  task: string;
  repository: string;
  session_id: string;
  goal_file: string;
  goal_hash: string;
  metric: string;
  direction: Direction;
  target: number;
  max_turns: number;
  state: "running" | "finished";
  /** Which rule ended it. */
  code: StopCode | "user" | null;
  reason: string;
  started_at: string;
  turns: Turn[];
  best: { turn: number; value: number } | null;
  /** The checkout as the last verifier left it. */
  fingerprint: string;
  /** The most tests that any turn's report has held. */
  most_tests?: number;
  /** The snapshots that each restore replaced. */
  saved: string[];
}

export function taskPath(id: string, name: string): string {
  return homePath("govern", id, name);
}

export function saveTask(task: GovernedTask): void {
  writeNote(taskPath(task.id, "task.json"), task);
}

export function readTask(id: string): GovernedTask | undefined {
  const task = readNote<GovernedTask | null>(taskPath(id, "task.json"));
  return task?.version === 1 && Array.isArray(task.turns) ? task : undefined;
}

/** Every governed task of this user's, newest first. */
export function listGovernedTasks(): GovernedTask[] {
  const ids = existsSync(homePath("govern")) ? readdirSync(homePath("govern")) : [];
  return ids.flatMap((id) => readTask(id) ?? []).sort((a, b) => b.started_at.localeCompare(a.started_at));
}
