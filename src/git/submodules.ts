import { existsSync } from "node:fs";
import { join } from "node:path";
import { fields, git } from "./git.ts";

/** Fills a checkout's submodules from the user's own, with no network. Those that the user left empty stay so. */
export async function fillSubmodules(checkout: string, source: string): Promise<void> {
  if (!existsSync(join(checkout, ".gitmodules"))) return;
  for (const entry of fields(await git(checkout, ["ls-files", "--stage", "-z"]))) {
    const [, commit, path] = /^160000 (\w+) \d\t(.+)$/s.exec(entry) ?? [];
    if (!commit || !path || !existsSync(join(source, path, ".git"))) continue;
    const [from, to] = [join(source, path), join(checkout, path)];
    if (!existsSync(join(to, ".git"))) await git(checkout, ["clone", "--quiet", "--shared", "--no-checkout", from, to]);
    await git(to, ["checkout", "--quiet", "--force", "--detach", commit]);
    await fillSubmodules(to, from);
  }
}
