import { createHash } from "node:crypto";
import { chmodSync, existsSync, lstatSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { fields, type GitOptions, git } from "../git/git.ts";
import { submodulesOf } from "../git/submodules.ts";
import { type Worktree, within } from "../git/worktree.ts";

const FOLDER = "folder";

/** Paths with a stamp that changes when they are written to. A folder comes before what it holds. */
export type Inventory = Map<string, string>;

/** Every file and folder that git does not track, ignored or not, less those that `skip` matches. */
export async function untrackedIn(worktree: Worktree, skip: (path: string) => boolean): Promise<Inventory> {
  const inventory: Inventory = new Map();
  const visit = (path: string): void => {
    if (skip(path)) return;
    const stamp = stampOf(worktree, path);
    inventory.set(path, stamp);
    if (stamp !== FOLDER) return;
    for (const name of readdirSync(join(worktree.path, path)).sort()) visit(`${path}/${name}`);
  };
  for (const top of await list(worktree.path, ["ls-files", "--others", "--directory", "-z"], within(worktree))) {
    visit(top.replace(/\/$/, ""));
  }
  return inventory;
}

/** Tracked files that were written to or deleted since they were checked out. */
export async function touchedIn(worktree: Worktree): Promise<Inventory> {
  const paths = await list(worktree.path, ["diff-files", "--name-only", "--ignore-submodules", "-z"], within(worktree));
  return new Map(paths.map((path) => [path, stampOf(worktree, path)]));
}

/** The paths that a git command prints in a checkout, and in each of its submodules. */
async function list(checkout: string, args: string[], options?: GitOptions): Promise<string[]> {
  const [output, submodules] = await Promise.all([git(checkout, args, options), submodulesOf(checkout)]);
  const filled = submodules.filter(({ path }) => existsSync(join(checkout, path, ".git")));
  const inner = filled.map(async ({ path }) =>
    (await list(join(checkout, path), args)).map((name) => `${path}/${name}`),
  );
  return fields(output).concat(...(await Promise.all(inner)));
}

/** Not the change time: pnpm and uv alter that whenever another checkout links the same file. */
export function stampOf(worktree: Worktree, path: string): string {
  const stats = lstatSync(`${worktree.path}/${path}`, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return `${stats?.size} ${stats?.mtimeMs}`;
  // Go's module cache, for one, makes folders that their owner cannot empty.
  if ((stats.mode & 0o700) !== 0o700) chmodSync(join(worktree.path, path), stats.mode | 0o700);
  return FOLDER;
}

/** Deletes all but the paths to `keep`, and returns those. */
export function removeOthers(worktree: Worktree, inventory: Inventory, keep: (path: string) => boolean): Inventory {
  const entries = [...inventory];
  for (const [path, stamp] of entries.filter(([path]) => !keep(path)).reverse()) {
    const file = join(worktree.path, path);
    if (stamp !== FOLDER) unlinkSync(file);
    else if (readdirSync(file).length === 0) rmdirSync(file);
  }
  return new Map(entries.filter(([path]) => keep(path)));
}

export function fingerprint(...inventories: Inventory[]): string {
  const hash = createHash("sha256");
  for (const inventory of inventories) for (const [path, stamp] of inventory) hash.update(`${path}\0${stamp}\0`);
  return hash.digest("hex");
}
