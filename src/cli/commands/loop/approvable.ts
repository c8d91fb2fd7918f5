import { resolve } from "node:path";
import { DeeploopError } from "../../../base/errors.ts";
import { findRepository } from "../../../git/repository.ts";
import type { Subject } from "../../../plan/approval.ts";
import { planPrompt } from "../../../plan/describe.ts";
import { type LoadedPlan, loadPlan } from "../../../plan/load.ts";
import { readRunPlan } from "../../../plan/run-plan.ts";
import { listRuns, type Run } from "../../../store/run.ts";
import type { Invocation } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

export type Approval = Invocation<Selection & { plan?: string; goal?: string }>;

export interface Approvable {
  subject: Subject;
  prompt: string;
  /** Set when the plan is, or is to become, a run's own. */
  amendment?: { run: Run; loaded: LoadedPlan };
}

/** What `approve` or `revoke` is about: a goal file, a plan, or a run's plan. */
export async function approvable(invocation: Approval): Promise<Approvable> {
  const { cwd, options } = invocation;
  const repository = await findRepository(cwd);
  if (options.goal !== undefined) {
    if (options.plan !== undefined) throw new DeeploopError("usage", "Give --plan or --goal, not both.");
    return (await import("../../../govern/goal.ts")).loadGoal(resolve(cwd, options.goal), repository.root);
  }
  const about = (loaded: LoadedPlan, root: string): Approvable => ({
    subject: { repository: root, hash: loaded.hash },
    prompt: planPrompt(loaded, root),
  });
  const file = options.plan === undefined ? undefined : resolve(cwd, options.plan);
  const owner = listRuns(repository).find((run) => resolve(run.dir, "plan.json") === file);
  if (file && !owner && (options.tag ?? options.session) === undefined) return about(loadPlan(file), repository.root);
  const run = owner ?? (await selected(invocation));
  const loaded = file && !owner ? loadPlan(file) : readRunPlan(run);
  const { subject, prompt } = about(loaded, run.root);
  return { subject, prompt: `This is the plan that "${run.tag}" goes on with.\n${prompt}`, amendment: { run, loaded } };
}
