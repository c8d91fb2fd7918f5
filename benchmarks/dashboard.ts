// How long a run of 5,000 experiments takes to open, against one of 50. The ledgers are seeded and synthetic.
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import type { Page } from "playwright-core";
import { launchChromium } from "../test/support/browser.ts";
import { lengthen } from "../test/support/long-run.ts";

const SIZES = [50, 5000];
const ROUNDS = 7;
const CHART_PAINTED = `(async () => {
  do await new Promise(requestAnimationFrame); while (!document.querySelector("#chart svg"));
  await new Promise((painted) => setTimeout(painted));
})()`;
const bin = resolve(import.meta.dirname, "../bin/deeploop");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "deeploop-benchmark-")));
const env = { PATH: process.env.PATH, HOME: scratch, DEEPLOOP_HOME: join(scratch, "state") };
const inRepository = (size: number) => execa({ cwd: join(scratch, String(size)), env, extendEnv: false });

async function makeRun(size: number): Promise<void> {
  const [root, plan, run] = [join(scratch, String(size)), join(scratch, "plan.json"), inRepository(size)];
  const metric = { name: "ms", direction: "lower", command: "cat value" };
  writeFileSync(plan, JSON.stringify({ goal: "make it faster", scope: ["value"], metric }));
  await execa`git init --quiet ${root}`;
  writeFileSync(join(root, "value"), "400\n");
  await run`git add value`;
  await run`git -c user.name=Benchmark -c user.email=benchmark@example.com commit --quiet --message=Begin`;
  await run`${bin} start --plan ${plan} --tag t --yes`;
  lengthen(join(root, ".deeploop/t"), size);
}

const browser = await launchChromium();

async function openRun(page: Page, url: string): Promise<void> {
  await page.goto(`${url}#/runs/t`, { waitUntil: "commit" });
  await page.evaluate(CHART_PAINTED);
}

/** Milliseconds for each step, in a new server process and new pages. */
async function measure(size: number): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  async function timed<T>(name: string, work: () => Promise<T>): Promise<T> {
    const began = performance.now();
    const result = await work();
    times[name] = performance.now() - began;
    return result;
  }
  // The widths differ, so that the second page does not get the chart that was drawn for the first.
  const [first, second] = await Promise.all(
    [1280, 1100].map((width) => browser.newPage({ viewport: { width, height: 800 } })),
  );
  const server = inRepository(size)({ reject: false })`${bin} dashboard --json --port 0`;
  try {
    const url = await timed("start the server and open the run", async () => {
      const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
      await openRun(first, url);
      return url;
    });
    await first.close();
    await timed("open the run on a running server", () => openRun(second, url));
    await second.close();
    await timed("answer one refresh", async () => (await fetch(url.replace("/?", "/view/runs/t?width=1078&"))).text());
  } finally {
    server.kill();
    await server;
  }
  await timed("deeploop report", () => inRepository(size)`${bin} report`);
  return times;
}

try {
  for (const size of SIZES) await makeRun(size);
  const rounds: Record<string, number>[][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const pair = [];
    for (const index of round % 2 ? [0, 1] : [1, 0]) pair[index] = await measure(SIZES[index]);
    // The first round builds the bundles and the digests.
    if (round > 0) rounds.push(pair);
  }
  const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];
  const rows = Object.keys(rounds[0][0]).map((name) => {
    const [short, long] = SIZES.map((_, index) => median(rounds.map((pair) => pair[index][name])));
    return [name, { "50 (ms)": Math.round(short), "5,000 (ms)": Math.round(long), ratio: +(long / short).toFixed(2) }];
  });
  console.log(`Seeded synthetic ledgers; medians of ${ROUNDS} interleaved rounds, in Chromium ${browser.version()}.`);
  console.table(Object.fromEntries(rows));
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true, force: true });
}
