import { resolve } from "node:path";
import type { Agent } from "../../../agents/agent.ts";
import { commandAgent } from "../../../agents/command.ts";
import { patchAgent, readPatches } from "../../../agents/patches.ts";
import { duration } from "../../../base/duration.ts";
import { DeeploopError } from "../../../base/errors.ts";
import { findRepository } from "../../../git/repository.ts";
import { createRun } from "../../../loop/create.ts";
import { preflight } from "../../../loop/preflight.ts";
import { selectRun } from "../../../loop/select.ts";
import { planConsent } from "../../../plan/describe.ts";
import { loadPlan } from "../../../plan/load.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Run } from "../../../store/run.ts";
import type { Invocation, Output } from "../../command.ts";
import { grantPlan } from "../loop/grant.ts";
import { conduct } from "./conduct.ts";

type Headless = Invocation<{
  plan?: string;
  tag?: string;
  agentCommand?: string;
  patches?: string;
  model?: string;
  agentTimeout: string;
  lanes: number;
}>;

export async function consent({ cwd, options }: Headless): Promise<ConsentRequest | undefined> {
  if (options.plan === undefined) return undefined;
  return planConsent("run", loadPlan(resolve(cwd, options.plan)), (await findRepository(cwd)).root);
}

export async function run(invocation: Headless): Promise<Output> {
  const { cwd, options } = invocation;
  const agentFor = chooseAgent(invocation);
  const fresh = options.plan !== undefined;
  const run = fresh
    ? await begin(invocation, resolve(cwd, options.plan ?? ""))
    : await selectRun({ cwd, tag: options.tag });
  return conduct(run, { fresh, lanes: options.lanes, agent: () => agentFor(run) });
}

function chooseAgent({ cwd, options }: Headless): (run: Run) => Agent {
  if (options.patches !== undefined) {
    const patches = readPatches(resolve(cwd, options.patches));
    return (run) => patchAgent(run, patches);
  }
  const timeout = duration.safeParse(options.agentTimeout);
  if (!timeout.success) throw new DeeploopError("usage", `--agent-timeout: ${timeout.error.issues[0]?.message}`);
  const { agentCommand } = options;
  if (agentCommand === undefined) throw new DeeploopError("usage", "Give --agent-command or --patches.");
  return () => commandAgent(agentCommand, timeout.data);
}

async function begin(invocation: Headless, planFile: string): Promise<Run> {
  const repository = await findRepository(invocation.cwd);
  const loaded = loadPlan(planFile);
  const { head, warnings } = await preflight(repository, loaded);
  grantPlan(invocation, loaded, repository.root);
  const run = await createRun(repository, loaded, { head, tag: invocation.options.tag });
  process.stderr.write([...warnings, `Started "${run.tag}" on ${run.branch}.\n`].join("\n"));
  return run;
}
