import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, startedRun } from "../support/run.ts";

const notify = 'printf "%s|%s|%s\\n" "$DEEPLOOP_EVENT" "$DEEPLOOP_TAG" "$DEEPLOOP_MESSAGE" >> "$OUT/told"';

test("the status line is empty with no run, and then one line with a sparkline", async () => {
  const run = project();
  for (const cwd of [run.repo, run.dir])
    expect(await run.cli(["status", "--line"], { cwd })).toMatchObject({ stdout: "", stderr: "", exitCode: 0 });
  await run.start();
  await run.attempt(40);
  const { stdout } = await run.cli(["status", "--line"], { input: '{"session_id":"s"}' });
  expect(stdout).toBe("deeploop t · running · #1 · value 100 → 40 █▁");
  expect((await run.cli(["status"])).stdout).toContain("100 → 40 █▁");
});

test("notify is shown for approval, and runs for a question and once for the finish, with its message as data", async () => {
  const metric = { mode: "user", direction: "higher", question: "Is $(touch $OUT/ran) better?", wait: 0.1 };
  const run = project({ plan: { notify, metric } });
  expect((await run.json(["start", "--plan", run.planFile])).error.message).toContain(notify);
  await run.start();
  await run.attempt(40);
  await run.json(["finish"]);
  await run.json(["finish"]);
  expect(run.read("../told").trim().split("\n")).toEqual([
    expect.stringContaining("question|t|Is $(touch $OUT/ran) better?"),
    expect.stringContaining("finished|t|It was finished on request."),
  ]);
  expect(existsSync(join(run.dir, "ran"))).toBe(false);
});

test("notify runs when the run pauses itself, and its failure is only noted", async () => {
  const run = await startedRun({ plan: { notify: `${notify}; exit 3` }, before: '[ -e "$OUT/down" ] && exit 1' });
  run.write({ "../down": "" });
  for (const value of [1, 2, 3]) await run.attempt(value);
  expect(run.read("../told")).toMatch(/^paused\|t\|3 experiments in a row/);
  expect(run.read(join(run.records, "journal.md"))).toContain("The notify command exited with code 3");
});
