import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Repository } from "../git/repository.ts";
import { readNote, writeNote } from "./files.ts";
import { type Lock, tryAcquire } from "./lock.ts";

/** Where one run's things are. */
export interface Run extends Repository {
  tag: string;
  /** `.deeploop/<tag>` in the user's checkout. */
  dir: string;
  worktree: string;
  branch: string;
  /** Under the git folder, out of reach of `git clean`: copies of the records, and the engine's own notes. */
  mirror: string;
}

/** What a session's "run" note holds. */
export interface Binding extends Repository {
  tag: string;
  /** The run is running, rather than paused or finished. */
  driving: boolean;
}

export function runAt({ root, gitDir }: Repository, tag: string): Run {
  const dir = join(root, ".deeploop", tag);
  const mirror = join(gitDir, "deeploop", "runs", tag);
  return { root, gitDir, tag, dir, mirror, worktree: join(dir, "worktree"), branch: `deeploop/${tag}` };
}

/**
 * Takes a tag for a new run, until its records are written. Undefined if it is taken, also by a start at this very
 * moment; a start that was killed before it wrote any leaves the tag free.
 */
export function reserveRun(run: Run): Lock | undefined {
  const taken = (): boolean => holdsRecords(run.dir) || holdsRecords(run.mirror);
  const lock = taken() ? undefined : tryAcquire(join(run.mirror, "reserved.lock"));
  if (!lock || taken()) return void lock?.release();
  // Relative, so that it holds when the repository is moved or copied.
  writeNote(join(run.mirror, "checkout.json"), relative(run.gitDir, run.root));
  return lock;
}

/** Every run of the repository, whichever of its worktrees it began in. */
export function listRuns(repository: Repository): Run[] {
  const tagsIn = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).filter((tag) => holdsRecords(join(folder, tag))) : [];
  const here = tagsIn(join(repository.root, ".deeploop"));
  const elsewhere = tagsIn(join(repository.gitDir, "deeploop", "runs")).filter((tag) => !here.includes(tag));
  const runs = elsewhere.map((tag) => {
    const recorded = readNote<string>(join(runAt(repository, tag).mirror, "checkout.json"));
    const root = resolve(repository.gitDir, recorded ?? repository.root);
    return runAt(existsSync(root) ? { ...repository, root } : repository, tag);
  });
  return [...here.map((tag) => runAt(repository, tag)), ...runs].sort((a, b) => a.tag.localeCompare(b.tag));
}

function holdsRecords(folder: string): boolean {
  return existsSync(join(folder, "state.json")) || existsSync(join(folder, "results.tsv"));
}

/** Has git ignore `.deeploop/`, with no edit to a tracked file. */
export function ignoreRecords({ gitDir }: Repository): void {
  const file = join(gitDir, "info", "exclude");
  if (existsSync(file) && /^\.deeploop\/\r?$/m.test(readFileSync(file, "utf8"))) return;
  mkdirSync(join(gitDir, "info"), { recursive: true });
  appendFileSync(file, "\n.deeploop/\n");
}
