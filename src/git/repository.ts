import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { git } from "./git.ts";

export interface Repository {
  /** The real path of the user's checkout. */
  root: string;
  /** The git folder that all of its worktrees share. */
  gitDir: string;
}

/** The user's checkout around `cwd`, which may be deleted, or inside a run's worktree. */
export async function findRepository(cwd: string): Promise<Repository> {
  let folder = cwd.replace(/\/\.deeploop\/[^/]+(\/(worktree|lanes)(\/(?!.*\/\.deeploop\/).*)?)?$/, "");
  while (!existsSync(folder)) folder = dirname(folder);
  const args = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
  const found = await git(folder, args).catch((error: Error) => {
    if (!/not a git repository|must be run in a work tree/.test(error.message)) throw error;
    throw new DeeploopError(
      "no_repository",
      `${cwd} is not in a git checkout. Go to one, or run \`git init\` and commit.`,
    );
  });
  const [root = "", gitDir = ""] = found.split("\n");
  return { root: realpathSync(root), gitDir: realpathSync(gitDir) };
}
