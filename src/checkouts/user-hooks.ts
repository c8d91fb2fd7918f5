import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { git } from "../git/git.ts";
import { poll, tryAcquire } from "../store/lock.ts";

/**
 * Runs `work`, then puts the repository's git hooks back as they were. Installers such as husky and lefthook write
 * them from any worktree, and all worktrees share them with the user's checkout.
 */
export async function keepingHooks<T>(gitDir: string, work: () => Promise<T>): Promise<T> {
  const [hooks, copy] = [join(gitDir, "hooks"), join(gitDir, "deeploop", "hooks")];
  const hooksPath = (...args: string[]): Promise<string> =>
    git(gitDir, ["config", "--file", join(gitDir, "config"), ...args], { allow: [1] });
  // One at a time, or a second would take the first one's hooks for the user's.
  const lock = await poll(() => tryAcquire(`${copy}.lock`));
  try {
    const [path, before] = [await hooksPath("core.hooksPath"), contentsOf(hooks)];
    replace(copy, hooks);
    try {
      return await work();
    } finally {
      if (contentsOf(hooks) !== before) replace(hooks, copy);
      if ((await hooksPath("core.hooksPath")) !== path)
        await (path ? hooksPath("core.hooksPath", path) : hooksPath("--unset", "core.hooksPath"));
    }
  } finally {
    lock?.release();
  }
}

function contentsOf(folder: string): string {
  const files = (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name));
  const isFile = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.isFile() === true;
  return JSON.stringify(files.map((file) => [file, isFile(file) && readFileSync(file, "base64")]));
}

/** Gives a folder another's entries. The folder itself stays, since it may be a link. */
function replace(folder: string, source: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) rmSync(join(folder, name), { recursive: true });
  for (const name of existsSync(source) ? readdirSync(source) : [])
    cpSync(join(source, name), join(folder, name), { recursive: true, verbatimSymlinks: true });
}
