// Whole runs on small tasks, each with a check of the true gain that the run never sees.
//   npx tsx benchmarks/capability.ts [--task NAME]... [--repeat N] [--claude [--model M] | --agent-command CMD]
// With no agent, recorded patches are judged by deeploop, and by one-sample keeps on a fixed budget.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { formatValue } from "../src/base/format.ts";
import { coverage, prompt, search } from "./capability/examples.ts";
import { oldApi } from "./capability/old-api.ts";
import { oneSample } from "./capability/one-sample.ts";
import { packing } from "./capability/packing.ts";
import { checkOut, git, lay } from "./capability/repository.ts";
import { mean } from "./convergence/estimate.ts";
import { bin } from "./engine/project.ts";

const TASKS = { search, packing, prompt, coverage, "old-api": oldApi };
const text = { type: "string" };
const { values } = parseArgs({
  options: {
    ...{ task: { ...text, multiple: true, default: Object.keys(TASKS) }, repeat: { ...text, default: "1" } },
    ...{ claude: { type: "boolean" }, model: text, "agent-command": text },
  },
});
const agent = ["model", "agent-command"].flatMap((name) => (values[name] ? [`--${name}`, values[name]] : []));
const recorded = !values.claude && agent.length === 0;

async function deeploop({ repo, patches }) {
  const args = [bin, "run", "--plan", "plan.json", "--yes", "--json", ...(recorded ? ["--patches", patches] : agent)];
  const env = { DEEPLOOP_HOME: join(repo, "../state"), CLAUDE_CODE_SESSION_ID: undefined };
  const { final, experiments, dollars } = JSON.parse((await execa(process.execPath, args, { cwd: repo, env })).stdout);
  return {
    ...final,
    experiments,
    dollars,
    keeps: Number(git(repo, "rev-list", "--count", `${final.base}..${final.anchor}`)),
  };
}

async function attempt(task, rule) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "deeploop-capability-")));
  try {
    const laid = lay(task, dir);
    const began = performance.now();
    const result = await rule(laid);
    const seconds = (performance.now() - began) / 1000;
    const folders = ["base", "anchor"].map((side) => checkOut(laid.repo, result[side], join(dir, side)));
    const [before, after] = await task.truth(folders);
    return { ...result, seconds, before, after };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

const move = (from, to) =>
  `${formatValue(+from.toPrecision(3))} to ${formatValue(+to.toPrecision(3))} (${(100 * (to / from - 1)).toFixed(1)}%)`;
console.log(
  `${recorded ? "Recorded patches stand in for the model" : "A live agent"}; means of ${values.repeat} runs.`,
);
for (const name of values.task) {
  const task = TASKS[name];
  if (!task) throw new Error(`Expected one of ${Object.keys(TASKS).join(", ")}, but got ${name}.`);
  console.log(`${name}. The hidden check: ${task.hidden}.`);
  for (const [label, rule] of Object.entries({ deeploop, ...(recorded && { "one sample": oneSample }) })) {
    const runs = [];
    while (runs.length < Number(values.repeat)) runs.push(await attempt(task, rule));
    const of = (field) => mean(runs.map((run) => run[field]));
    const gains = `true ${move(of("before"), of("after"))}, claimed ${move(of("baseline"), of("final"))}`;
    const effort = `${of("keeps").toFixed(1)} kept of ${of("experiments").toFixed(1)}, ${of("seconds").toFixed(0)} s`;
    console.log(`  ${label.padEnd(10)} ${gains}, ${effort}, $${of("dollars").toFixed(2)}`);
  }
}
