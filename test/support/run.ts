import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, vi } from "vitest";
import { parseLedger } from "../../src/store/ledger-format.ts";
import { sandbox, writeFiles } from "./sandbox.ts";

/** The metric is the first line of src/value. */
export const PLAN = {
  goal: "make the value smaller",
  scope: ["src/**"],
  protect: ["bench/**"],
  metric: { name: "value", direction: "lower", command: "sh bench/metric.sh" },
  convergence: "off",
};

const READ_VALUE = 'read -r value < src/value; echo "METRIC value=$value"';

/**
 * A repository with a plan, not yet started. `before` is shell that runs ahead of each measurement; in it and in the
 * plan's commands, $OUT is a folder outside the repository.
 */
export function project({ plan = {}, files = {}, before = "", name = "repo" } = {}) {
  const box = sandbox({ "src/value": "100\n", "bench/metric.sh": `${before}\n${READ_VALUE}\n`, ...files }, { name });
  Object.assign(box.env, { OUT: box.dir });
  const planFile = join(box.dir, "plan.json");
  const writePlan = (more) =>
    writeFiles(box.dir, { "plan.json": { ...PLAN, ...more, metric: { ...PLAN.metric, ...more.metric } } });
  writePlan(plan);
  const records = join(box.repo, ".deeploop/t");
  const worktree = join(records, "worktree");
  const edit = (change) => writeFiles(worktree, typeof change === "object" ? change : { "src/value": `${change}\n` });
  return {
    ...box,
    planFile,
    writePlan,
    records,
    worktree,
    edit,
    start: (...more) => box.json(["start", "--plan", planFile, "--tag", "t", "--yes", ...more]),
    attempt: (change, ...more) => {
      edit(change);
      return box.json(["try", `Change to ${JSON.stringify(change)}`, ...more]);
    },
    rows: () => parseLedger(box.read(join(records, "results.tsv")), "results.tsv").rows,
    /** A file that the plan's commands wrote under $OUT, once it is there. */
    awaitFile: async (file) => {
      await vi.waitUntil(() => existsSync(join(box.dir, file)) && box.read(join(box.dir, file)) !== "", {
        timeout: 120_000,
      });
      return box.read(join(box.dir, file)).trim();
    },
    runnerPid: () => JSON.parse(box.read(".git/deeploop/jobs/t/activity.json")).pid,
  };
}

export async function startedRun(options) {
  const run = project(options);
  const started = await run.start();
  expect(started.error).toBeUndefined();
  return { ...run, started };
}

/** Shell for `before`: a candidate marked "hold" writes its pid to $OUT/holding, and waits for $OUT/go. */
export const HOLD =
  'if grep -q hold src/value; then echo $$ > "$OUT/holding"; until [ -e "$OUT/go" ]; do sleep 0.05; done; fi';

/** A zombie is dead: not every container reaps them. */
export function isAlive(pid) {
  if (existsSync("/proc/self"))
    return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  return execaSync("kill", ["-0", String(pid)], { reject: false }).exitCode === 0;
}

export function awaitDeath(pid) {
  return vi.waitUntil(() => !isAlive(pid), { timeout: 60_000 });
}
