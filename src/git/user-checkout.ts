import { type SimpleGit, simpleGit } from "simple-git";
import { DeeploopError } from "../base/errors.ts";

/** Git as the user would run it in their own checkout, with their hooks and settings. */
function asUser(root: string): SimpleGit {
  return simpleGit({
    baseDir: root,
    // By default a non-zero exit with nothing on stderr counts as success.
    errors: (error, { exitCode, stdErr, stdOut }) =>
      error ?? (exitCode === 0 ? undefined : Buffer.concat([...stdErr, ...stdOut])),
  });
}

/** Paths with staged, unstaged or untracked changes. The index is only read. */
export async function uncommittedPaths(root: string): Promise<string[]> {
  const output = await asUser(root).raw(
    "--no-optional-locks",
    "status",
    "--porcelain",
    "-z",
    "-b",
    "-uall",
    "--no-renames",
  );
  return output
    .split("\0")
    .slice(1, -1)
    .map((entry) => entry.slice(3));
}

/** Moves the user's branch on to `commit`. Git refuses, and changes nothing, if that would overwrite any file of theirs. */
export async function fastForward(root: string, commit: string): Promise<void> {
  try {
    await asUser(root).merge([
      "--ff-only",
      "--no-overwrite-ignore",
      "--no-autostash",
      "--no-verify-signatures",
      commit,
    ]);
  } catch (cause) {
    const message = `Git would not merge, and your checkout is as it was.\n${(cause as Error).message.trim()}`;
    throw new DeeploopError("checkout_in_the_way", `${message}\nThen run \`deeploop merge\` again.`, { cause });
  }
}
