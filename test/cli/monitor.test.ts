import { join } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { listRecordedLoops } from "../../src/store/recordings.ts";
import { bin, sandbox } from "../support/sandbox.ts";

function recordedIn(box) {
  vi.stubEnv("DEEPLOOP_HOME", box.env.DEEPLOOP_HOME);
  onTestFinished(() => vi.unstubAllEnvs());
  return listRecordedLoops();
}

test("answers each value as it comes, and exits at the stop while stdin is still open", async () => {
  const box = sandbox();
  const child = execa(process.execPath, [bin, "monitor", "--jsonl"], { env: box.env, reject: false });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const states = [];
  for (const value of [8, 3, 0]) {
    child.stdin.write(`${value}\n`);
    states.push(JSON.parse((await answers.next()).value).state);
  }
  expect(states).toEqual(["converging", "fast converging", "target met"]);
  expect((await child).exitCode).toBe(3);
  expect(recordedIn(box)).toEqual([]);
});

test("drives a shell loop by its exit code, and records it as one loop when asked", async () => {
  const box = sandbox();
  const script = `for n in 9 4 4 4 4 1; do echo $n | "$0" monitor --state s --patience 2 --record 'my <loop>' || exit; done`;
  const { stdout, exitCode } = await execa("sh", ["-c", script, bin], { cwd: box.dir, env: box.env, reject: false });
  expect(exitCode).toBe(4);
  expect(stdout.split("\n").at(-1).split("\t").slice(0, 4)).toEqual(["stop", "stalling", "1", "4"]);
  const [loop, ...others] = recordedIn(box);
  expect(others).toEqual([]);
  expect(loop).toMatchObject({ name: "my <loop>", cwd: box.dir });
  expect(loop.readings.map(({ value }) => value)).toEqual([9, 4, 4, 4]);
});

test("reads values as Windows saves them", async () => {
  const reading = await sandbox().json(["monitor"], { input: "\uFEFF10\r\n\r\n 7 \r\n" });
  expect(reading).toMatchObject({ step: 1, value: 7, stop: false });
});

test("never says to go on without a number, and leaves a file that is not its own alone", async () => {
  const box = sandbox();
  expect((await box.json(["monitor"], { input: "" })).error.code).toBe("no_value");
  expect((await box.json(["monitor"], { input: "3\n1,5\n" })).error.message).toMatch(/Line 2.*"1,5"/);
  const { error } = await box.json(["monitor", "--state", join(box.repo, "README.md")], { input: "3\n" });
  expect(error.code).toBe("bad_state");
  expect(box.read("README.md")).toBe("A project\n");
});
