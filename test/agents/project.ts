import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { onTestFinished } from "vitest";
import { poll } from "../../src/store/lock.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

export const SUM = `awk '{ sum += $1 } END { print "METRIC cost=" sum }' src/*`;

/** A repository whose metric is the sum of the numbers in `src/`, which begins as 100 in each of a, b and c. */
export function project(plan = {}, files = {}) {
  const metric = { name: "cost", direction: "lower", command: SUM, ...plan.metric };
  const box = sandbox({ "src/a": "100\n", "src/b": "100\n", "src/c": "100\n", ...files });
  const [planFile, patches] = [join(box.dir, "plan.json"), join(box.dir, "patches")];
  writeFiles(box.dir, {
    "plan.json": { goal: "cut the cost", scope: ["src/**"], convergence: "off", ...plan, metric },
  });

  /** Starts a command that the test will interrupt or wait for. `said` is its stderr so far. */
  const launch = (args, options) => {
    const child = box.cli([...args, "--json"], options);
    const started = { child, said: "", ended: child.then(({ stdout }) => stdout && JSON.parse(stdout)) };
    child.stderr.on("data", (chunk) => {
      started.said += chunk;
    });
    onTestFinished(async () => {
      child.kill("SIGKILL");
      await child;
    });
    return started;
  };
  const ledger = join(box.repo, ".deeploop/t/results.tsv");
  return {
    ...box,
    planFile,
    patches,
    launch,
    begin: ["run", "--plan", planFile, "--tag", "t", "--yes"],
    /** Every row but the baseline. */
    rows: () =>
      existsSync(ledger) ? parse(readFileSync(ledger), { delimiter: "\t", columns: true, quote: false }).slice(1) : [],
    /** Each entry is a hypothesis, a file of `src/` that holds 100, and its new number. */
    offer(...changes) {
      changes.forEach(([hypothesis, file, value], index) => {
        const diff = `--- a/src/${file}\n+++ b/src/${file}\n@@ -1 +1 @@\n-100\n+${value}\n`;
        writeFiles(patches, { [`${index + 1}.patch`]: `Subject: ${hypothesis}\n\n${diff}` });
      });
      return ["--patches", patches];
    },
  };
}

export async function until(condition) {
  if (!(await poll(() => condition() || undefined, 90))) throw new Error(`Gave up waiting for ${condition}`);
}

/** Shell text that waits until a file exists. */
export const awaiting = (file) => `until [ -e "${file}" ]; do sleep 0.05; done`;
