import { execa } from "execa";
import { resolve } from "../../../git/commits.ts";
import { findRepository } from "../../../git/repository.ts";
import { homeFolder, homePath } from "../../../store/home.ts";
import { isHeld, tryAcquire } from "../../../store/lock.ts";
import { type Finding, isAtLeast, ok, problem, warning } from "./finding.ts";

const LEAST_NODE = "20.12";
/** For `git merge-tree --write-tree`. */
const LEAST_GIT = "2.38";

/** What `PROGRAM --version` prints, or undefined if it does not run. */
export async function versionOf(program: string): Promise<string | undefined> {
  const { failed, stdout } = await execa(program, ["--version"], { reject: false, stdin: "ignore", timeout: 30_000 });
  return failed ? undefined : stdout;
}

export async function checkNode(): Promise<Finding> {
  const version = await versionOf("node");
  if (version === undefined) return problem("`node` is not on PATH, where the hooks look for it. Add its folder.");
  return isAtLeast(version, LEAST_NODE)
    ? ok(version)
    : problem(`${version} is too old. Install ${LEAST_NODE} or later.`);
}

export async function checkGit(): Promise<Finding> {
  const version = await versionOf("git");
  if (version !== undefined && isAtLeast(version, LEAST_GIT)) return ok(version);
  return problem(`${version ? `${version} is too old` : "`git` is not on PATH"}. Install git ${LEAST_GIT} or later.`);
}

export function checkHome(): Finding {
  const home = homeFolder();
  const file = homePath("doctor.lock");
  const lock = tryAcquire(file);
  const locks = isHeld(file);
  lock?.release();
  return locks
    ? ok(home)
    : problem(`File locks do not work in ${home}. Set DEEPLOOP_HOME to a folder on a local disk.`);
}

export async function checkRepository(cwd: string): Promise<Finding> {
  try {
    const { root } = await findRepository(cwd);
    return (await resolve(root, "HEAD")) ? ok(root) : warning(`${root} has no commit yet. A run starts from one.`);
  } catch (error) {
    return warning((error as Error).message);
  }
}
