import { join } from "node:path";
import { seededRandom } from "../../src/verdict/random.ts";

const PACK = `const load = (bin) => bin.reduce((sum, size) => sum + size, 0);

export function pack(sizes) {
  const bins = [];
  let order = [...sizes];
  // Choose the order.
  order = order.filter(Number.isFinite);
  // Choose where to begin.
  const start = 0;
  // Choose how full a bin may be.
  const room = 1;
  for (const size of [...order.slice(start), ...order.slice(0, start)]) {
    const open = bins.slice(-1);
    const fitting = open.filter((bin) => load(bin) + size <= room);
    const bin = fitting[0];
    if (bin) bin.push(size);
    else bins.push([size]);
  }
  return bins;
}
`;

const BENCH = `import assert from "node:assert/strict";
import { pack } from "../src/pack.js";

let state = Number(process.env.DEEPLOOP_SEED ?? 1);
const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
const sizes = Array.from({ length: 80 }, () => 0.05 + 0.65 * random());
const bins = pack([...sizes]);
assert.deepEqual(bins.flat().sort(), sizes.sort());
for (const bin of bins) assert.ok(bin.reduce((sum, size) => sum + size, 0) <= 1);
console.log(\`METRIC bins=\${bins.length}\`);
`;

const plan = {
  goal: "pack the items into fewer bins",
  scope: ["src/**"],
  metric: { name: "bins", direction: "lower", command: "node bench/bins.js", budget: "10s" },
};
const edit = (hypothesis, from, to) => [hypothesis, "src/pack.js", from, to];

/** A heuristic whose score depends on the instance drawn, so that one sample says little. */
export const packing = {
  files: {
    "package.json": '{ "type": "module" }',
    "plan.json": JSON.stringify(plan),
    "src/pack.js": PACK,
    "bench/bins.js": BENCH,
  },
  edits: [
    edit("Add up from the right", "bin.reduce(", "bin.reduceRight("),
    edit("Look in every bin", "bins.slice(-1)", "bins"),
    edit("Leave a little room in each bin", "room = 1", "room = 0.97"),
    edit("Begin with the second item", "start = 0", "start = 1"),
    edit("Choose the fullest bin that fits", "fitting[0]", "fitting.sort((a, b) => load(b) - load(a))[0]"),
    edit("Place large items first", ".filter(Number.isFinite)", ".sort((a, b) => b - a)"),
  ],
  hidden: "mean bins over 2,000 other instances",
  truth: (folders) =>
    Promise.all(
      folders.map(async (folder) => {
        const [{ pack }, random] = [await import(join(folder, "src/pack.js")), seededRandom(7)];
        const instance = () => Array.from({ length: 80 }, () => 0.05 + 0.65 * random());
        return Array.from({ length: 2000 }, () => pack(instance()).length).reduce((sum, bins) => sum + bins) / 2000;
      }),
    ),
};
