import { execFile } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DeeploopError } from "../base/errors.ts";

export interface GitOptions {
  /** An index file to use in place of the checkout's own. */
  index?: string;
  input?: string;
  env?: Record<string, string>;
  /** Exit codes besides 0 that are answers, not failures. */
  allow?: number[];
}

/** Variables that would point git at another repository, as they do inside a git hook. */
export const WITHOUT_GIT_CONTEXT: Record<string, undefined> = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_PREFIX: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined,
  GIT_LITERAL_PATHSPECS: undefined,
};

/**
 * The engine's own git calls run none of the user's hooks, start no daemon and keep each index in one file. They flush
 * objects and refs, which git by default does not, so that after a power cut no row names a commit that is gone.
 */
const SETTINGS = [
  "hooksPath=/dev/null",
  "fsmonitor=false",
  "splitIndex=false",
  "sparseCheckout=false",
  "fsync=loose-object,reference",
].flatMap((setting) => ["-c", `core.${setting}`]);
const LOCK_PATIENCE_MS = 3000;

/** Runs git in `cwd` and returns its exit code and output, less the last newline. */
export async function runGit(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): Promise<{ exitCode: number; stdout: string }> {
  for (let waited = 0; ; waited += 100) {
    const { exitCode, stdout, stderr } = await runOnce(cwd, args, options);
    if (exitCode === 0 || options.allow?.includes(exitCode)) return { exitCode, stdout: stdout.replace(/\n$/, "") };
    const lock = /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1];
    if (!lock) throw new DeeploopError("git", `git ${args[0]} failed in ${cwd}: ${stderr.trim()}`);
    await outwait(lock, waited);
  }
}

/** An experiment calls git some twenty times, and execa would add more to each call than git itself takes. */
function runOnce(
  cwd: string,
  args: string[],
  { index, input, env: more }: GitOptions,
): Promise<{ exitCode: number; stdout: string; stderr: string }> {
  const env = { ...process.env, ...WITHOUT_GIT_CONTEXT, GIT_INDEX_FILE: index, LC_ALL: "C", ...more };
  return new Promise((resolve) => {
    const child = execFile(
      "git",
      [...SETTINGS, ...args],
      { cwd, env, maxBuffer: 500_000_000 },
      (error, stdout, stderr) => {
        const exitCode = typeof error?.code === "number" ? error.code : error ? -1 : 0;
        resolve({ exitCode, stdout, stderr: stderr || (error?.message ?? "") });
      },
    );
    // Git may end before it has read its input, and its exit code then tells why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await runGit(cwd, args, options)).stdout;
}

/** The fields of `-z` output. */
export function fields(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** A lock that stays is a killed git's. One on deeploop's own refs or indexes is removed; the user's are theirs. */
async function outwait(lock: string, waited: number): Promise<void> {
  const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  const ours = /\/(refs\/(heads\/)?deeploop\/.+|worktrees\/deeploop-[^/]+\/[^/]+|deeploop[\w.-]*\.index)\.lock$/.test(
    lock,
  );
  if (ours && Math.max(age, waited) >= LOCK_PATIENCE_MS) rmSync(lock, { force: true });
  else if (waited < LOCK_PATIENCE_MS) await sleep(100);
  else
    throw new DeeploopError("git_locked", `Git is locked by ${lock}. If no git command is running, delete that file.`);
}
