import { DeeploopError } from "../base/errors.ts";
import { withScratch } from "../checkouts/places.ts";
import { WITHOUT_GIT_CONTEXT } from "../git/git.ts";
import { allowedCommand, namedCommands } from "../plan/allowed.ts";
import { approvedPlan } from "../plan/run-plan.ts";
import { editable } from "../plan/scope.ts";
import { type CommandResult, runCommand } from "../shell/command.ts";
import { withMachineLock } from "../store/machine-lock.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import { Lane } from "./lane.ts";
import { freshSeed } from "./pair.ts";
import { asDeeploop } from "./prepare-lane.ts";
import { assertState } from "./select.ts";

export interface ExecOptions {
  /** The caller's folder: in one of the run's lanes, the command runs there. */
  cwd: string;
  onWait(ahead: string): void;
}

/** Runs a command that the plan allows in the worktree, while nothing is being timed. It records nothing. */
export async function exec(run: Run, words: string[], { cwd, onWait }: ExecOptions): Promise<CommandResult> {
  const { plan } = approvedPlan(run);
  assertState(readStanding(run).state, "running", "paused", "finished");
  const allowed = allowedCommand(plan, words);
  if (!allowed) {
    const choices = [
      ...[...namedCommands(plan)].map(([name, command]) => `${name}, which is: ${command}`),
      "git diff, log, show, status, grep or blame, with paths from the root of the worktree",
      ...plan.allow.map((command) => `${command} [any arguments]`),
    ];
    const list = choices.map((choice) => `\n  ${choice}`).join("");
    throw new DeeploopError("not_allowed", `The plan does not allow that command. \`deeploop exec --\` takes:${list}`);
  }
  const lanes = `${run.dir}/lanes/`;
  const lane = new Lane(run, cwd.startsWith(lanes) ? cwd.slice(lanes.length).split("/")[0] : undefined);
  if (!lane.whole)
    throw new DeeploopError("no_worktree", `${lane.path} is not whole. \`deeploop resume\` makes it again.`);
  const env = { ...WITHOUT_GIT_CONTEXT, DEEPLOOP_SEED: String(freshSeed()) };
  const timeout = Math.max(plan.timeout, plan.metric.timeout);
  const start = (): Promise<CommandResult> =>
    withScratch({ ...run, tag: `${run.tag}+exec` }, (TMPDIR) =>
      runCommand(allowed.command, { cwd: lane.path, env: { ...env, TMPDIR }, timeout }),
    );
  // A formatter or a generator edits the code. The logs that a benchmark leaves are no edit.
  const mayEdit = editable(plan);
  const isEdit = (path: string, tracked: boolean): boolean => mayEdit(path) && (tracked || allowed.kind === "allow");
  return withMachineLock(`\`deeploop exec\` of "${run.tag}" in ${run.root}`, onWait, () =>
    allowed.kind === "git" ? start() : asDeeploop(lane, start, { isEdit }),
  );
}
