import { constants, cpSync, existsSync, lstatSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { formatDuration } from "../base/format.ts";
import type { Observation } from "../evals/types.ts";
import { WITHOUT_GIT_CONTEXT } from "../git/git.ts";
import { gitIn, type Worktree } from "../git/worktree.ts";
import { sha256 } from "../plan/approval.ts";
import type { Plan } from "../plan/schema.ts";
import { type CommandOptions, describeFailure, runCommand } from "../shell/command.ts";
import { keepingHooks } from "./user-hooks.ts";

const LOCKFILES = [
  "*.lock",
  "*.lockb",
  "*-lock.json",
  "*-lock.yaml",
  "npm-shrinkwrap.json",
  "package.json",
  "pyproject.toml",
  "requirements*.txt",
  "go.sum",
];

export const NOTHING_TO_DO: Observation = { ok: true, value: null, extras: {}, seconds: 0, output: "", slept: false };

/** Changes when set-up must run again: with the plan's set-up, or with a lockfile in the checkout's index. */
export async function setupKey(worktree: Worktree, plan: Plan): Promise<string> {
  const patterns = LOCKFILES.map((name) => `:(glob)**/${name}`);
  const lockfiles = plan.setup && (await gitIn(worktree, ["ls-files", "--stage", "--", ...patterns]));
  return sha256(JSON.stringify([plan.setup, plan.bring, plan.cache, lockfiles]));
}

/** Copies in the plan's ignored files from `source`, then runs its set-up. Copies, so that nothing writes to the user's. */
export async function setUp(
  { path: folder, gitDir }: Worktree,
  source: string,
  plan: Plan,
  signal?: AbortSignal,
): Promise<Observation> {
  for (const path of plan.bring) {
    if (!existsSync(join(source, path))) {
      throw new DeeploopError("bad_plan", `The plan brings ${path}, but ${join(source, path)} does not exist.`);
    }
    // What is there already is committed, or was brought before.
    const filter = (_: string, to: string): boolean => lstatSync(to, { throwIfNoEntry: false })?.isDirectory() ?? true;
    const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE, filter };
    cpSync(realpathSync(join(source, path)), join(folder, path), options);
  }
  return plan.setup ? keepingHooks(gitDir, () => runStep("setup", folder, plan, signal)) : NOTHING_TO_DO;
}

/** Runs one of the plan's commands that give no value. A failure's code is the step's name. */
export async function runStep(
  step: "setup" | "build" | "profile",
  cwd: string,
  plan: Plan,
  signal?: AbortSignal,
  env: CommandOptions["env"] = { ...WITHOUT_GIT_CONTEXT, TMPDIR: tmpdir() },
): Promise<Observation> {
  const command = plan[step];
  if (command === undefined) return NOTHING_TO_DO;
  const result = await runCommand(command, { cwd, timeout: plan.timeout, env, signal });
  const effort = { seconds: result.seconds, output: result.output, slept: false };
  const reason = result.timedOut ? `timed out after ${formatDuration(plan.timeout)}` : describeFailure(result);
  return reason ? { ok: false, code: step, reason, ...effort } : { ...NOTHING_TO_DO, ...effort };
}
