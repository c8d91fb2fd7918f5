import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { syntheticTrace } from "../../benchmarks/verdicts/machine.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";
import { jitter } from "./world.ts";

// The engine's own coin is not seeded, so each bound below leaves a chance of under 1 in 1,000 of failing by luck.

/** Prints the cost in src/cost times the next factor of a replayed trace, the machine's speed and the folder's. */
const REPLAY = `
read cost < src/cost; read speed < "$1/speed"; read count < "$1/count"; read favoured < "$1/favoured"
echo $((count + 1)) > "$1/count"
[ -n "$favoured" ] || { favoured=$PWD; echo "$PWD" > "$1/favoured"; }
[ "$favoured" = "$PWD" ] && folder=$2 || folder=1
awk "NR == $count % 5000 + 1 { print $cost * $speed * $folder * \\$1; exit }" "$1/trace"
`;

/** A score that no comment changes, and that every seed does. */
const SEED_ONLY = "read cost < src/cost && echo $((10 * cost + DEEPLOOP_SEED % 101))";

const QUIET = Array(5000).fill(1).map(jitter(0.002, 1));

async function begin(script, { folder = 1, factors = QUIET } = {}) {
  const box = sandbox({ "src/cost": "100\n", "bench.sh": script });
  const machine = join(box.dir, "machine");
  const trace = factors.join("\n");
  writeFiles(machine, { speed: "1\n", count: "0\n", favoured: "\n", trace });
  const metric = { name: "ms", direction: "lower", command: `sh bench.sh '${machine}' ${folder}` };
  writeFiles(box.dir, { "plan.json": { goal: "cost less", scope: ["src/**"], metric, convergence: "off" } });
  const started = await box.json(["start", "--plan", join(box.dir, "plan.json"), "--yes"]);
  expect(started.error).toBeUndefined();

  let edits = 0;
  const offer = (cost) => {
    writeFileSync(join(started.worktree, "src/cost"), `${cost}\n# note ${++edits}\n`);
    return box.json(["try", `Edit ${edits}`]);
  };
  const offerNoOps = async (count) => {
    const statuses = [];
    while (statuses.length < count) statuses.push((await offer(100)).status);
    for (const status of statuses) expect(["discard", "inconclusive", "keep"]).toContain(status);
    return statuses.filter((status) => status === "keep").length;
  };
  return { ...box, offer, offerNoOps, machine };
}

test("fifty comment-only edits stay within the stated bound on false keeps", async () => {
  const run = await begin(REPLAY, syntheticTrace("bursty", 0.01, 0));
  expect(await run.offerNoOps(50)).toBeLessThanOrEqual(3);
  expect(Number(readFileSync(join(run.machine, "count"), "utf8"))).toBeGreaterThan(300);
}, 600_000);

test("a machine that speeds up earns no keep, and one that slows down hides no gain", async () => {
  const run = await begin(REPLAY);
  let keeps = 0;
  for (const speed of [0.9, 0.8, 0.7]) {
    writeFiles(run.machine, { speed: `${speed}\n` });
    keeps += await run.offerNoOps(1);
  }
  expect(keeps).toBeLessThanOrEqual(1);
  writeFiles(run.machine, { speed: "1.4\n" });
  const result = await run.offer(92);
  expect(result.status).toBe("keep");
  expect(result.change).toBeCloseTo(0.08, 1.7);
});

test("twenty tries at a score that depends only on the seed report no gain", async () => {
  const run = await begin(SEED_ONLY);
  expect(await run.offerNoOps(20)).toBe(0);
  const { baseline, final } = await run.json(["finish"]);
  expect(baseline).toBeGreaterThanOrEqual(1000);
  expect(final).toBe(baseline);
});

test.each([0.98, 1.02])("a checkout that takes %s times as long earns no keeps", async (folder) => {
  const run = await begin(REPLAY, { folder });
  expect(await run.offerNoOps(5)).toBe(0);
});
