// How much gain each keep rule captures under noise, how often it is fooled, and whether the final figure is true.
// Usage: npx tsx benchmarks/verdicts.ts [--data DIR] [--runs N]
import { parseArgs } from "node:util";
import Table from "cli-table3";
import { calibrate } from "../src/verdict/calibrate.ts";
import { estimate } from "../src/verdict/estimate.ts";
import { seededRandom } from "../src/verdict/random.ts";
import { mean, scatter } from "../src/verdict/statistics.ts";
import type { Request, Side } from "../src/verdict/types.ts";
import {
  type Machine,
  type Random,
  readTraces,
  replay,
  simulate,
  slowMachine,
  syntheticTrace,
} from "./verdicts/machine.ts";
import { againstStoredBest, blocksOfTen, deeploop, type Rule } from "./verdicts/rules.ts";
import { drawCandidates, folderFactor, type Outcome, playRun } from "./verdicts/run.ts";

interface Source {
  id: string;
  machine(random: Random): Machine;
}

const { values: options } = parseArgs({
  options: { data: { type: "string" }, runs: { type: "string", default: "1000" } },
});
const runs = Number(options.runs);
const traces = options.data
  ? readTraces(options.data)
  : [syntheticTrace("quiet", 0.01, 0.1), syntheticTrace("jittery", 0.04, 0), syntheticTrace("busy", 0.02, 0.35)];
const timed = traces.map((trace): Source => ({ id: trace.id, machine: (random) => replay(trace, random) }));
const slow: Source = { id: "slow", machine: slowMachine };

/** Repeats a trial `runs` times, taking the sources in turn. Every rule meets the same candidates. */
function repeat<T>(sources: Source[], trial: (machine: Machine, seed: number, random: Random) => T): T[] {
  return Array.from({ length: runs }, (_, seed) => {
    const source = sources[seed % sources.length] as Source;
    return trial(source.machine(seededRandom(seed, 1)), seed, seededRandom(seed, 2));
  });
}

function withInterval(values: number[], digits: number, centre = mean(values)): string {
  const reach = (1.96 * scatter(values)) / Math.sqrt(values.length * (values.length - 1));
  return `${centre.toFixed(digits)} ± ${reach.toFixed(digits)}`;
}

function summarise(outcomes: Outcome[]): string[] {
  const column = (key: keyof Outcome) => outcomes.map((outcome) => outcome[key]);
  const offered = mean(column("offered"));
  const share = mean(column("gained")) / offered;
  // The error of a ratio of means is that of its residuals.
  const residuals = outcomes.map((outcome) => (100 * (outcome.gained - share * outcome.offered)) / offered);
  return [
    withInterval(residuals, 1, 100 * share),
    withInterval(column("falseKeeps"), 2),
    withInterval(column("measurements"), 2),
    mean(column("swaps")).toFixed(2),
  ];
}

function play(rule: Rule, sources: Source[]): Outcome[] {
  return repeat(sources, (machine, seed, random) => playRun(rule, machine, seed, drawCandidates(random)));
}

function falseKeeps(sources: Source[], count: number, bias: number): string {
  const unchanged = Array(count).fill(0);
  return withInterval(
    repeat(sources, (machine, seed) => playRun(deeploop, machine, seed, unchanged, bias).falseKeeps),
    2,
  );
}

/** The final figure for a true gain of up to 50%, with one checkout 2% faster. */
function finalFigure(source: Source): string[] {
  const trials = repeat([source], (machine, seed, random) => {
    const settings = { direction: "lower", seed } as const;
    const measure = (gain: number) => (side: Side, request: Request) =>
      (side === "candidate" ? 1 - gain : 1) * machine.factor() * folderFactor(0.02, side, request);
    const knowledge = simulate(calibrate(settings), machine.seconds, measure(0));
    machine.idle();
    const gain = random() / 2;
    const { change, low, high } = simulate(estimate(settings, knowledge), machine.seconds, measure(gain));
    const covered = low !== null && high !== null && low <= gain && gain <= high;
    return { covered: covered ? 100 : 0, error: 100 * (change - gain) };
  });
  return [
    source.id,
    withInterval(
      trials.map((trial) => trial.covered),
      1,
    ),
    withInterval(
      trials.map((trial) => trial.error),
      2,
    ),
  ];
}

function print(title: string, head: string[], rows: string[][]): void {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  console.log(`\n${title}\n${table}`);
}

console.log(options.data ? `Recorded noise from ${options.data}.` : "Seeded synthetic noise: no --data was given.");
console.log(`${runs} runs a row, of 50 candidates each. Intervals are 95%.`);

const head = ["Rule", "Gain, %", "False keeps a run", "Measurements an experiment", "Swaps"];
const ours = play(deeploop, timed);
print("Timing noise", head, [
  ["One sample against the stored best", ...summarise(play(againstStoredBest(1), timed))],
  ["Median of 5 against the stored best", ...summarise(play(againstStoredBest(5), timed))],
  ["Ten of each in blocks, t-test", ...summarise(play(blocksOfTen, timed))],
  ["deeploop", ...summarise(ours)],
  ...timed.map(({ id }, index) => [`  on ${id}`, ...summarise(ours.filter((_, run) => run % timed.length === index))]),
]);
print("Slow evals: five minutes each, independent noise of 2%", head, [
  ["One sample against the stored best", ...summarise(play(againstStoredBest(1), [slow]))],
  ["deeploop", ...summarise(play(deeploop, [slow]))],
  ["deeploop, on the timing noise instead", ...summarise(play(deeploop, timed.map(slowed)))],
]);
print(
  "False keeps a run, when no candidate changes anything",
  ["Case", "Timing noise", "Slow evals"],
  [
    ["50 candidates", falseKeeps(timed, 50, 0), falseKeeps([slow], 50, 0)],
    ["50 candidates, one checkout 2% faster", falseKeeps(timed, 50, 0.02), falseKeeps([slow], 50, 0.02)],
    ["200 candidates", falseKeeps(timed, 200, 0), falseKeeps([slow], 200, 0)],
  ],
);
print("The final figure", ["Noise", "95% interval covers, %", "Mean error, points"], [...timed, slow].map(finalFigure));

function slowed({ id, machine }: Source): Source {
  return { id, machine: (random) => ({ ...machine(random), seconds: 300 }) };
}
