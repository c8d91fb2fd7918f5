import { existsSync } from "node:fs";
import { join } from "node:path";
import { fields, git } from "./git.ts";

/** The submodules in a checkout's index. */
export async function submodulesOf(checkout: string): Promise<{ path: string; commit: string }[]> {
  if (!existsSync(join(checkout, ".gitmodules"))) return [];
  return fields(await git(checkout, ["ls-files", "--stage", "-z"])).flatMap((entry) => {
    const [, commit, path] = /^160000 (\w+) \d\t(.+)$/s.exec(entry) ?? [];
    return commit && path ? { path, commit } : [];
  });
}

/**
 * Fills a checkout's submodules from the user's own, with no network. Those that the user left empty stay so. Only
 * `force` undoes edits in them.
 */
export async function fillSubmodules(checkout: string, source: string, { force }: { force: boolean }): Promise<void> {
  for (const { path, commit } of await submodulesOf(checkout)) {
    const [from, to] = [join(source, path), join(checkout, path)];
    if (!existsSync(join(from, ".git"))) continue;
    if (!existsSync(join(to, ".git"))) await git(checkout, ["clone", "--quiet", "--shared", "--no-checkout", from, to]);
    await git(to, ["checkout", "--quiet", force ? "--force" : "--no-force", "--detach", commit]);
    await fillSubmodules(to, from, { force });
  }
}
