// What deeploop itself costs for an experiment, as ratios to `node -e 0` run between the same samples.
// Usage: npx tsx benchmarks/overhead.ts [--rounds 15] [--only experiment,length,memory,commands] [--files 50,20000]
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { entryCommand } from "../src/base/package.ts";
import { project } from "./engine/project.ts";

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "15" },
    files: { type: "string", default: "50,20000" },
    only: { type: "string", default: "experiment,length,memory,commands" },
  },
});
const ROUNDS = Number(values.rounds);
const WARM_UP = 3;
const table = [];

async function time(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const quantile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.floor(share * (samples.length - 1))];
const describe = (ratios) =>
  `${quantile(ratios, 0.5).toFixed(2)} (${quantile(ratios, 0.25).toFixed(2)} to ${quantile(ratios, 0.75).toFixed(2)})`;
const nodeStart = () => spawnSync(process.execPath, ["-e", "0"], { env: {} });

/** The median and quartiles of `work` over `baseline`. */
async function ratio(work, baseline = nodeStart) {
  const ratios = [];
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    const [unit, spent] = [await time(baseline), await time(work)];
    if (round >= 0) ratios.push(spent / unit);
  }
  return describe(ratios);
}

/** An experiment that moves the metric by `step`: a keep if that is negative. */
function trying(box, step) {
  let [value, serial] = [1_000_000, 0];
  return async () => {
    box.edit(`${value + step}\n${serial++}`);
    const { status } = await box.json("try", "A change");
    if (status !== (step < 0 ? "keep" : "discard")) throw new Error(`Unexpected ${status}`);
    value += Math.min(step, 0);
  };
}

/** A turn that ends with an edit, which the Stop hook measures and discards. */
function stopping(box) {
  const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s", cwd: box.repo });
  const [node, ...args] = entryCommand("stop-hook");
  let serial = 0;
  return () => {
    box.edit(`2000000\n${serial++}`);
    const reply = execFileSync(node, args, { input, env: box.env, encoding: "utf8" });
    if (!reply.includes("discard")) throw new Error(`Unexpected ${reply}`);
  };
}

async function started(options) {
  const box = project(options);
  await box.json(...box.startArgs("t"));
  // Git reads every file that is no older than its index. A model takes longer than this to think.
  await sleep(1100);
  return box;
}

const SECTIONS = {
  async experiment() {
    for (const files of values.files.split(",").map(Number)) {
      const box = await started({ files });
      const goal = { 50: 8, 20000: 20 }[files];
      const kibibytes = () => Number.parseInt(execFileSync("du", ["-sk", box.dir], { encoding: "utf8" }), 10);
      table.push([`One discard, ${files} files`, await ratio(trying(box, 1)), goal]);
      const before = kibibytes();
      table.push([`One keep, ${files} files`, await ratio(trying(box, -1)), goal]);
      table.push([
        `MB of disk per keep, ${files} files`,
        ((kibibytes() - before) / 1024 / (ROUNDS + WARM_UP)).toFixed(3),
        0.1,
      ]);
      box.remove();
    }
  },

  async length() {
    const boxes = [await started(), await started()];
    const tries = boxes.map((box) => trying(box, 1));
    for (const [index, box] of boxes.entries()) await tries[index]().then(() => box.lengthen([50, 5000][index]));
    const [short, long] = boxes;
    table.push(["`try` at 5,000 experiments, against 50", await ratio(tries[1], tries[0]), 1.5]);
    for (const box of boxes) await box.json("resume", "--session", "s");
    table.push(["Stop at 5,000 experiments, against 50", await ratio(stopping(long), stopping(short)), 1.5]);
    for (const command of [["status"], ["show", "1"]]) {
      const measured = await ratio(
        () => long.json(...command),
        () => short.json(...command),
      );
      table.push([
        `\`${command[0]}\` at 5,000 experiments, against 50`,
        measured,
        command[0] === "status" ? 1.5 : undefined,
      ]);
    }
    for (const box of boxes) box.remove();
  },

  async memory() {
    const flood = "grep -q flood src/value && yes 'a line of output' | head -c 500000000; echo";
    const peak = 'grep VmHWM /proc/$PPID/status > "$HOME/peak"';
    const metric = {
      name: "value",
      direction: "lower",
      command: `${flood}; ${peak}; echo METRIC value=$(head -1 src/value)`,
    };
    const box = await started({ plan: { metric } });
    box.edit("2000000\nflood");
    await box.json("try", "Print 500 MB");
    const kibibytes = Number(/\d+/.exec(readFileSync(`${box.dir}/peak`, "utf8"))[0]);
    table.push(["MB of the runner's memory when a benchmark prints 500 MB", (kibibytes / 1024).toFixed(0), 150]);
    box.remove();
  },

  async commands() {
    const box = await started();
    table.push(["`status`, 1 run", await ratio(() => box.json("status"))]);
    for (let count = 1; count < 50; count++) await box.json(...box.startArgs(`t${count}`));
    table.push(["`status --tag`, 50 runs", await ratio(() => box.json("status", "--tag", "t"))]);
    table.push(["`list`, 50 runs", await ratio(() => box.json("list"))]);
    box.remove();
  },
};

for (const name of values.only.split(",")) await SECTIONS[name]();
console.table(
  Object.fromEntries(table.map(([step, measured, goal = ""]) => [step, { "median (quartiles)": measured, goal }])),
);
