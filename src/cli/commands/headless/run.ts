import { resolve } from "node:path";
import { quote } from "shell-quote";
import type { Agent, Usage } from "../../../agents/agent.ts";
import { DeeploopError } from "../../../base/errors.ts";
import { findRepository } from "../../../git/repository.ts";
import { addUsage } from "../../../loop/control.ts";
import { createRun } from "../../../loop/create.ts";
import { preflight } from "../../../loop/preflight.ts";
import { selectRun } from "../../../loop/select.ts";
import { planConsent } from "../../../plan/describe.ts";
import { loadPlan } from "../../../plan/load.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Run } from "../../../store/run.ts";
import type { Party } from "../../../workers/party.ts";
import type { Invocation, Output } from "../../command.ts";
import { obtainConsent } from "../../consent.ts";
import { grantPlan } from "../loop/grant.ts";
import { type AgentOptions, chooseAgent } from "./choose-agent.ts";
import { conduct } from "./conduct.ts";
import { interruptibly } from "./interruption.ts";
import { connected, takeAddress } from "./queue.ts";

type Headless = Invocation<AgentOptions & { plan?: string; tag?: string; lanes: number; queue?: string }>;

const say = (text: string): void => void process.stderr.write(`${text}\n`);

export async function consent({ args: [goal], cwd, options }: Headless): Promise<ConsentRequest | undefined> {
  const { plan, tag, patches, queue } = options;
  if (queue) takeAddress(queue);
  const fault = [
    (goal ?? plan ?? tag) === undefined &&
      'Give a goal, as in `deeploop run "make search faster"`, or --plan, or --tag.',
    goal !== undefined && plan !== undefined && "Give a goal or --plan, not both: a plan states its own goal.",
    goal !== undefined && patches !== undefined && "--patches needs --plan or --tag: patches cannot draft a plan.",
    goal?.trim() === "" && "The goal is empty.",
  ].find(Boolean);
  if (fault) throw new DeeploopError("usage", fault);
  if (plan === undefined) return undefined;
  return planConsent("run", loadPlan(resolve(cwd, plan)), (await findRepository(cwd)).root);
}

export async function run(invocation: Headless): Promise<Output> {
  const { args, cwd, options } = invocation;
  const agent = await chooseAgent(invocation);
  const carryOut = async (party?: Party): Promise<Output> => {
    const [goal] = args;
    let run: Run;
    if (options.plan !== undefined) run = await begin(invocation, resolve(cwd, options.plan));
    else if (goal !== undefined) run = await beginFromGoal(invocation, goal, agent as Agent);
    else run = await selectRun({ cwd, tag: options.tag });
    const fresh = (options.plan ?? goal) !== undefined;
    const agentFor = (): Agent => (typeof agent === "function" ? agent(run) : agent);
    return conduct(run, { fresh, lanes: options.lanes, agent: agentFor, party });
  };
  return options.queue ? connected(takeAddress(options.queue), carryOut) : carryOut();
}

async function begin(invocation: Headless, planFile: string): Promise<Run> {
  const repository = await findRepository(invocation.cwd);
  const loaded = loadPlan(planFile);
  const { head, warnings } = await preflight(repository, loaded);
  grantPlan(invocation, loaded, repository.root);
  const run = await createRun(repository, loaded, { head, tag: invocation.options.tag });
  say([...warnings, `Started "${run.tag}" on ${run.branch}.`].join("\n"));
  return run;
}

async function beginFromGoal(invocation: Headless, goal: string, agent: Agent): Promise<Run> {
  const repository = await findRepository(invocation.cwd);
  const { draftPlan } = await import("../../../agents/draft.ts");
  const spent: Usage[] = [];
  const spend = (usage: Usage): void => void spent.push(usage);
  const file = await interruptibly((signal) => draftPlan(repository, goal, agent, { signal, say, spend }));
  say(`The plan is drafted. Edited or not, it can also be run later: deeploop run --plan ${quote([file])}`);
  const consented = planConsent("run", loadPlan(file), repository.root);
  if (consented && invocation.options.yes) say(consented.prompt);
  if (consented) await obtainConsent(consented, invocation);
  const run = await begin({ ...invocation, consented }, file);
  const total = (name: keyof Usage): number => spent.reduce((sum, usage) => sum + (usage[name] ?? 0), 0);
  addUsage(run, { tokens: total("tokens"), dollars: total("dollars") });
  return run;
}
