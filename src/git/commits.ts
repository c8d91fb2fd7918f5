import { DeeploopError } from "../base/errors.ts";
import { git, runGit } from "./git.ts";

/** The user's name where git has one, so that kept commits are theirs; deeploop's where it has none. */
const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: "deeploop",
  GIT_AUTHOR_EMAIL: "deeploop@localhost",
  GIT_COMMITTER_NAME: "deeploop",
  GIT_COMMITTER_EMAIL: "deeploop@localhost",
};

/** Makes a commit with no hook, signature or change to any index or branch. */
export async function commitTree(cwd: string, tree: string, parents: string[], message: string): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
  const input = `${message.replaceAll("\0", "").trim()}\n`;
  const { exitCode, stdout } = await runGit(cwd, args, { input, allow: [128] });
  return exitCode === 0 ? stdout : git(cwd, args, { input, env: FALLBACK_IDENTITY });
}

export async function updateRef(cwd: string, ref: string, commit: string): Promise<void> {
  await git(cwd, ["update-ref", ref, commit]);
}

/** The full hash that a revision names, or undefined. */
export async function resolve(cwd: string, revision: string): Promise<string | undefined> {
  return (await git(cwd, ["rev-parse", "--quiet", "--verify", revision], { allow: [1] })) || undefined;
}

export async function isAncestor(cwd: string, ancestor: string, descendant: string): Promise<boolean> {
  return (await runGit(cwd, ["merge-base", "--is-ancestor", ancestor, descendant], { allow: [1] })).exitCode === 0;
}

export type Merged = { tree: string } | { conflicts: string[] };

/** Merges two commits in memory, touching no checkout. */
export async function mergeTrees(cwd: string, ours: string, theirs: string): Promise<Merged> {
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs];
  const { exitCode, stdout } = await runGit(cwd, args, { allow: [1] });
  const [tree = "", ...conflicts] = stdout.split("\0").filter(Boolean);
  // A revision that is not there exits with 1 too.
  if (!tree) throw new DeeploopError("git", `git could not merge ${ours} and ${theirs} in ${cwd}.`);
  return exitCode === 0 ? { tree } : { conflicts };
}

/** The tree of `tip` without the change that `commit`, one of its ancestors, made. */
export async function withoutCommit(cwd: string, tip: string, commit: string): Promise<Merged> {
  return mergeTrees(cwd, tip, await commitTree(cwd, `${commit}~^{tree}`, [commit], "Undo"));
}
