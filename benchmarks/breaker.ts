// How many stuck runs the breaker catches, how many healthy ones it alarms, and how soon.
// npx tsx benchmarks/breaker.ts [--data DIR], where DIR holds traces.jsonl: {label, stuck_from, steps} a line.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import Table from "cli-table3";
import { RULES } from "./breaker/rules.ts";
import { syntheticTrace, type Trace } from "./breaker/synthetic.ts";

const { data } = parseArgs({ options: { data: { type: "string" } } }).values;
const traces: Trace[] = data
  ? readFileSync(join(data, "traces.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
  : Array.from({ length: 1000 }, (_, seed) => syntheticTrace(seed));
const stuck = traces.filter(({ label }) => label === "stuck");
const healthy = traces.filter(({ label }) => label === "healthy");

/** With Wilson's 95% interval. */
function share(count: number, total: number): string {
  const z2 = 1.96 ** 2;
  const centre = (count + z2 / 2) / (total + z2);
  const half = (1.96 * Math.sqrt((count * (total - count)) / total + z2 / 4)) / (total + z2);
  const percent = (fraction: number) => `${Math.round(Math.max(0, fraction) * 100)}%`;
  return `${count}/${total} = ${percent(count / total)} (${percent(centre - half)} to ${percent(centre + half)})`;
}

/** With a 95% interval from the order statistics. */
function median(values: number[]): string {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (rank: number) => sorted[Math.min(sorted.length - 1, Math.max(0, rank))];
  const [middle, spread] = [(sorted.length - 1) / 2, 0.98 * Math.sqrt(sorted.length)];
  return `${(at(Math.floor(middle)) + at(Math.ceil(middle))) / 2} (${at(Math.floor(middle - spread))} to ${at(Math.ceil(middle + spread))})`;
}

const table = new Table({
  head: ["Rule", "Stuck runs caught", "Healthy runs alarmed", "Median steps to the alarm", "µs a step"],
  style: { head: [], border: [], compact: true },
});
for (const [name, rule] of Object.entries(RULES)) {
  const began = performance.now();
  const delays = stuck.flatMap(({ steps, stuck_from }) => {
    const first = rule(steps).find((step) => step >= stuck_from);
    return first === undefined ? [] : [first - stuck_from];
  });
  const alarmed = healthy.filter(({ steps }) => rule(steps).length > 0).length;
  const each = ((performance.now() - began) * 1000) / traces.reduce((sum, { steps }) => sum + steps.length, 0);
  table.push([
    name,
    share(delays.length, stuck.length),
    share(alarmed, healthy.length),
    median(delays),
    each.toFixed(0),
  ]);
}
console.log(data ? `${traces.length} traces from ${data}` : "Seeded synthetic traces. Pass --data DIR for real ones.");
console.log(table.toString());
console.log("Steps to the alarm are counted from the first step of the loop. Intervals are 95%.");
