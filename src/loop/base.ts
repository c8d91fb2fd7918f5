import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitTree } from "../git/commits.ts";
import { git } from "../git/git.ts";
import type { AddedFile } from "../plan/load.ts";
import type { Run } from "../store/run.ts";
import { retain } from "./refs.ts";

/** `commit` with the plan's added files committed on top, or `commit` itself if it has them all. */
export async function withAdded(run: Run, commit: string, added: AddedFile[]): Promise<string> {
  if (added.length === 0) return commit;
  const index = join(run.mirror, "deeploop-added.index");
  const paths = added.map(({ path }) => path);
  await git(run.root, ["read-tree", commit], { index });
  const env = { GIT_DIR: run.gitDir, GIT_WORK_TREE: join(run.mirror, "added") };
  const args = ["update-index", "--add", "--replace", "-z", "--stdin"];
  await git(env.GIT_WORK_TREE, args, { index, env, input: `${paths.join("\0")}\0` });
  const tree = await git(run.root, ["write-tree"], { index });
  rmSync(index);
  if (tree === (await git(run.root, ["rev-parse", `${commit}^{tree}`]))) return commit;
  const made = await commitTree(run.root, tree, [commit], `${subjectOf(run)}\n\n${paths.join("\n")}`);
  await retain(run, "candidates", made);
  return made;
}

/** The user's own commits beneath `base` that their HEAD lacks, as after a switch of branch or a rebase. */
export async function commitsMissing(run: Run, base: string): Promise<string[]> {
  const log = await git(run.root, ["log", "--no-show-signature", "--format=%h %s", `HEAD..${base}`]);
  return log.split("\n").filter((line) => line && !line.endsWith(subjectOf(run)));
}

function subjectOf(run: Run): string {
  return `Add the eval for ${run.branch}`;
}
