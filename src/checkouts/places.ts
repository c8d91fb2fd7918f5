import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "../base/folders.ts";
import { removeWorktree, type Worktree, worktreeAt } from "../git/worktree.ts";
import { sha256 } from "../plan/approval.ts";
import { readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";

/** Whose checkouts they are: a run's, or a worker's. */
export interface Owner {
  gitDir: string;
  tag: string;
}

function idOf({ gitDir, tag }: Owner): string {
  return sha256(`${gitDir}\0${tag}`).slice(0, 12);
}

function worktreesOf(owner: Owner): [Worktree, Worktree] {
  const at = (name: string): Worktree =>
    worktreeAt(owner.gitDir, `${owner.tag}+${name}`, homePath("checkouts", idOf(owner), name));
  return [at("a"), at("b")];
}

/** Two checkouts outside the repository, so that nothing resolves to the user's own files, with paths of equal length. */
export function claimCheckouts(owner: Owner): [Worktree, Worktree] {
  const note = homePath("checkouts", idOf(owner), "owner.json");
  if (!existsSync(note)) writeNote(note, owner.gitDir);
  return worktreesOf(owner);
}

/** Removes an owner's checkouts, and those of any repository that has since been moved or deleted. */
export function freeCheckouts(owner: Owner): void {
  worktreesOf(owner).forEach(removeWorktree);
  removeFolder(scratchOf(owner));
  for (const id of existsSync(homePath("checkouts")) ? readdirSync(homePath("checkouts")) : []) {
    const gitDir = readNote<string>(homePath("checkouts", id, "owner.json"));
    const unwanted = id === idOf(owner) || (gitDir !== undefined && !existsSync(gitDir));
    if (unwanted) removeFolder(homePath("checkouts", id));
  }
}

/** Short, since a socket's path has a limit; and always the same, so that what a kill leaves goes with the next use. */
function scratchOf(owner: Owner): string {
  return join(tmpdir(), `deeploop-${idOf(owner)}`);
}

/** Gives `work` an empty folder to be its `TMPDIR`. */
export async function withScratch<T>(owner: Owner, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = scratchOf(owner);
  removeFolder(folder);
  mkdirSync(folder, { mode: 0o700 });
  try {
    return await work(folder);
  } finally {
    removeFolder(folder);
  }
}
