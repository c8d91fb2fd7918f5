import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { DeeploopError } from "../../../base/errors.ts";
import { oneLine } from "../../../base/format.ts";
import { describeJudge } from "../../../judge/config.ts";
import { disallowTool, readAllowlist } from "../../../supervise/allowlist.ts";
import { setUpBench } from "../../../supervise/demo/bench.ts";
import { DEMOS } from "../../../supervise/demo/catalogue.ts";
import { realModels, scriptedModels } from "../../../supervise/demo/models.ts";
import { play } from "../../../supervise/demo/play.ts";
import { describeAnswers, describeExcerpt, describeIncident, describeQuestion } from "../../../supervise/describe.ts";
import { Supervisor } from "../../../supervise/supervisor.ts";
import type { Action, Answer, Question } from "../../../supervise/types.ts";
import type { Invocation, Output } from "../../command.ts";
import { atTerminal, chooseAnswer } from "./choose.ts";
import { modelOf, type SupervisionFlags, waitOf } from "./options.ts";

type Flags = SupervisionFlags & { repo?: string; task?: string; check?: string; answer?: Action };

const SCRIPTED =
  "No model is configured, so a scripted one stands in for the agent and the judge. It ignores the task,\n" +
  "and loops until a correction names a file. For a real model, add --provider claude.";

function list(): Output {
  const demos = DEMOS.map(({ name, summary, task }) => ({ name, summary, task }));
  const lines = demos.map(({ name, summary }) => `${name.padEnd(16)}${summary}`);
  return { json: { demos }, text: `${lines.join("\n")}\n\nRun one: deeploop breaker demo NAME [--mode flag]` };
}

async function ask(question: Question, closed: AbortSignal, action?: Action): Promise<Answer | undefined> {
  if (action) return { action };
  if (atTerminal()) return (await chooseAnswer(question, closed)) ?? { action: "terminate" };
  process.stderr.write(`${describeQuestion(question)}\n${describeAnswers(question)}\n`);
  return undefined;
}

export async function run({ args: [name], options, cwd }: Invocation<Flags>): Promise<Output> {
  if (name === undefined) return list();
  const demo = DEMOS.find((one) => one.name === name);
  if (!demo) throw new DeeploopError("usage", `There is no demo "${name}". Choose one of these:\n${list().text}`);
  const { mode, repo, check, task = demo.task } = options;
  const [config, waitSeconds] = [modelOf(options), waitOf(options)];
  const { agent, judge } = config ? realModels(config) : scriptedModels(demo);
  const say = (line: string): unknown => options.json || process.stdout.write(`${line}\n`);
  const bench = await setUpBench(demo, { repo: repo && resolve(cwd, repo), check });
  // What a real model made of the user's own project may be worth keeping.
  const workspace = config && repo ? bench.root : null;
  try {
    const supervisor = new Supervisor({
      mode,
      task,
      judge,
      waitSeconds,
      name: `demo ${name}`,
      root: bench.root,
      ask: (question, closed) => ask(question, closed, options.answer),
    });
    say(`${config ? `Model: ${describeJudge(config)}.` : SCRIPTED}\n\nTask: ${task}`);
    const ending = await play({
      demo,
      task,
      bench,
      agent,
      supervisor,
      onStep: (excerpt) => say(describeExcerpt(excerpt)),
      onIncident: (incident) => say(describeIncident(incident)),
    });
    const { incidents, usage } = supervisor;
    const kept = workspace ? `\nThe agents' copy is in ${workspace}` : "";
    return {
      json: { demo: name, mode, scripted: !config, ...ending, steps: usage.steps, incidents, workspace },
      text: `\nThe agent ${ending.outcome.replace("-", " ")}. ${oneLine(ending.message, 2000)}${kept}`,
    };
  } finally {
    for (const { tool, project } of readAllowlist()) if (project === bench.root) disallowTool({ tool, project });
    if (!workspace) rmSync(bench.root, { recursive: true, force: true });
  }
}
