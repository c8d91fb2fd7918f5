import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

test.each([
  [["start", "--plan", "p.json", "--yse"], "--yes"],
  [["stauts"], "status"],
  [["show", "two"], "whole number"],
  [["try", "several", "words"], "too many arguments"],
])("wrong usage %j exits with 2 and one JSON value", async (args, hint) => {
  const { exitCode, stdout } = await sandbox().cli([...args, "--json"]);
  expect(exitCode).toBe(2);
  expect(JSON.parse(stdout).error).toEqual({ code: "usage", message: expect.stringContaining(hint) });
});

test("what cannot be done exits with 1 and names the next command", async () => {
  const { exitCode, stdout, stderr } = await sandbox().cli(["status"]);
  expect([exitCode, stdout]).toEqual([1, ""]);
  expect(stderr).toContain("deeploop start");
});
