import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { describeFailure, runCommand } from "../../src/shell/command.ts";

const options = { cwd: tmpdir(), timeout: 60 };

test("gives the exit code and both streams", async () => {
  const result = await runCommand("cat; echo err >&2; exit 3", { ...options, input: "in\n" });
  expect(result).toMatchObject({ exitCode: 3, stdout: "in\n", timedOut: false });
  expect(result.output).toContain("err");
  expect(describeFailure(result)).toBe("exited with code 3");
});

test("a command that waits for its own children does not wait for the tether", async () => {
  expect((await runCommand("echo a & wait", options)).stdout).toBe("a\n");
});

test("a child that holds stdout does not hold up the result", async () => {
  expect(await runCommand("sleep 600 & echo done", options)).toMatchObject({ exitCode: 0, stdout: "done\n" });
});

test("a hung command times out", async () => {
  expect(describeFailure(await runCommand("sleep 600", { ...options, timeout: 0.2 }))).toBe("timed out");
});

test("keeps the head and tail of long output", async () => {
  const result = await runCommand("echo first; yes | head -c 20000000; echo last", options);
  expect(result.truncated).toBe(true);
  expect(result.stdout.length).toBeLessThan(2_000_000);
  expect(result.stdout).toMatch(/^first\n.*bytes left out.*last\n$/s);
});
