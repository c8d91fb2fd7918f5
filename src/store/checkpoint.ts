import { linkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readNote, writeAtomically, writeNote } from "./files.ts";
import type { Run } from "./run.ts";

export const CHOICES = ["A", "B", "same"] as const;
export type Choice = (typeof CHOICES)[number];

/** Two results that wait for the user's choice. It does not say which is the candidate's. */
export interface Checkpoint {
  version: 1;
  id: string;
  /** The eval's name. */
  name: string;
  question: string;
  A: string;
  B: string;
  asked_at: string;
}

/** What only the engine reads. */
export interface Posted extends Checkpoint {
  candidate: "A" | "B";
  hypothesis: string | null;
  /** Claude has been told to put the question, so a second visit with no answer means that nobody is there. */
  relayed: boolean;
}

export interface Reply {
  choice: Choice;
  /** The user's own words, if they added any. */
  note?: string;
}

const fileOf = (run: Run, name: string): string => join(run.mirror, "checkpoints", `${name}.json`);

export function resultFile(run: Run, side: "A" | "B"): string {
  return join(run.dir, "logs", `checkpoint-${side}.txt`);
}

export function postCheckpoint(run: Run, posted: Posted): void {
  for (const side of ["A", "B"] as const) writeAtomically(resultFile(run, side), `${posted[side]}\n`);
  writeNote(fileOf(run, posted.id), posted);
  writeNote(fileOf(run, "latest"), posted.id);
}

export function readPosted(run: Run, id: string): Posted | undefined {
  return readNote<Posted>(fileOf(run, id));
}

export function readReply(run: Run, id: string): Reply | undefined {
  return readNote<Reply>(fileOf(run, `${id}.reply`));
}

/** The question that waits for the user, if any. */
export function pendingCheckpoint(run: Run): Checkpoint | undefined {
  const id = readNote<string>(fileOf(run, "latest"));
  const posted = id && !readReply(run, id) ? readPosted(run, id) : undefined;
  if (!posted) return undefined;
  const { version, name, question, A, B, asked_at } = posted;
  return { version, id: posted.id, name, question, A, B, asked_at };
}

/** For a question that another experiment, or the end of the run, has overtaken. */
export function withdrawCheckpoint(run: Run): void {
  rmSync(fileOf(run, "latest"), { force: true });
}

/** The first reply wins. False if that question is not waiting for one. */
export function recordReply(run: Run, id: string, reply: Reply): boolean {
  if (pendingCheckpoint(run)?.id !== id) return false;
  const draft = fileOf(run, `${id}.${process.pid}`);
  writeNote(draft, { version: 1, ...reply });
  try {
    linkSync(draft, fileOf(run, `${id}.reply`));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft);
  }
}
