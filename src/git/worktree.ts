import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeFolder } from "../base/folders.ts";
import { type GitOptions, git } from "./git.ts";

/** A worktree that deeploop owns. */
export interface Worktree {
  path: string;
  gitDir: string;
  /** Its own folder under `gitDir`, which holds its HEAD and index. */
  admin: string;
}

export function worktreeAt(gitDir: string, name: string, path: string): Worktree {
  return { path, gitDir, admin: join(gitDir, "worktrees", `deeploop-${name}`) };
}

/** Names a worktree outright: with its `.git` file deleted, a search would find the user's checkout above it. */
export function within(worktree: Worktree, index?: string): GitOptions {
  return { index, env: { GIT_DIR: worktree.admin, GIT_WORK_TREE: worktree.path } };
}

export function gitIn(worktree: Worktree, args: string[], index?: string): Promise<string> {
  return git(worktree.path, args, within(worktree, index));
}

/**
 * Registers a worktree, with no files yet, or mends its links after a move, a copy or a prune. It writes the layout of
 * gitrepository-layout(5) in one rename: `git worktree add` leaves half of one when it is killed, and fails when two
 * run at once.
 */
export async function linkWorktree(worktree: Worktree, commit: string): Promise<void> {
  const { path, gitDir, admin } = worktree;
  mkdirSync(path, { recursive: true });
  const backlink = `${join(path, ".git")}\n`;
  if (!existsSync(join(admin, "HEAD"))) {
    mkdirSync(join(gitDir, "worktrees"), { recursive: true });
    mkdirSync(join(gitDir, "deeploop"), { recursive: true });
    const draft = mkdtempSync(join(gitDir, "deeploop", "draft-"));
    const reftable = existsSync(join(gitDir, "reftable"));
    if (reftable) mkdirSync(join(draft, "reftable"));
    writeFileSync(join(draft, "HEAD"), reftable ? "ref: refs/heads/.invalid\n" : `${commit}\n`);
    writeFileSync(join(draft, "commondir"), "../..\n");
    writeFileSync(join(draft, "gitdir"), backlink);
    rmSync(admin, { recursive: true, force: true });
    renameSync(draft, admin);
    if (reftable) await gitIn(worktree, ["update-ref", "--no-deref", "HEAD", commit]);
  }
  keepFile(join(admin, "gitdir"), backlink);
  keepFile(join(path, ".git"), `gitdir: ${admin}\n`);
}

function keepFile(file: string, text: string): void {
  try {
    if (readFileSync(file, "utf8") === text) return;
  } catch {
    rmSync(file, { recursive: true, force: true });
  }
  writeFileSync(file, text);
}

export function removeWorktree({ path, admin }: Worktree): void {
  for (const folder of [path, admin]) removeFolder(folder);
}
