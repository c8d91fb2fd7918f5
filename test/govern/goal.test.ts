import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadGoal } from "../../src/govern/goal.ts";
import { fromPythonPattern } from "../../src/govern/python-pattern.ts";
import { verify } from "../../src/govern/verify.ts";
import { damaged, misshapen, resultOrRefusal } from "../support/damage.ts";
import { sandbox } from "../support/sandbox.ts";

const LOOPGAIN = {
  verify_command: "pytest -q",
  error_pattern: "(?i)(?P<n>\\d+) [f]ailed",
  target_error: 0,
  max_turns: 9,
};
const OWN = {
  task: "t",
  verify_command: "make",
  error: { mode: "tests", name: "n", junit: "j.xml" },
  timeout_seconds: 5,
};

function loader() {
  const { repo } = sandbox({});
  return (goal) => {
    writeFileSync(join(repo, "goal.json"), typeof goal === "string" ? goal : JSON.stringify(goal));
    return loadGoal(join(repo, "goal.json"), repo);
  };
}

test("a damaged goal file is refused by name, or shown with nothing hidden", async () => {
  const load = loader();
  const patterns = damaged([LOOPGAIN.error_pattern, "\\A(\\d{,3})(?P=n)[^]a-z]\\Z"], ["(?P<", "{,", "[^"]);
  const goals = fc.oneof(
    damaged([JSON.stringify(LOOPGAIN), JSON.stringify(OWN)]),
    misshapen(LOOPGAIN),
    misshapen(OWN),
    patterns.map((error_pattern) => ({ ...LOOPGAIN, error_pattern })),
  );
  const property = fc.asyncProperty(goals, async (written) => {
    const goal = await resultOrRefusal(() => load(written), "goal.json");
    if (!goal) return;
    expect(goal.prompt.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(() => new RegExp(goal.verifier.pattern ?? "")).not.toThrow();
  });
  await fc.assert(property, { seed: 3, numRuns: 1500 });
});

test.each([
  ["(\\d{,3}) failed", "12 failed"],
  ["(?i)(\\d+) [f]ail[a-z]+", "12 FAILED"],
  ["(?i)(\\d+) [^f]", "3 F, 12 x"],
  ["(\\d+)[]] failed", "[12] failed"],
  ["(?P<n>\\d+) of (?P=n)", "3 of 4, 12 of 12"],
  ["(?a)\\A(\\d+)\\Z", "12"],
])("Python's %s finds the count in %j", (pattern, line) => {
  expect(new RegExp(fromPythonPattern(pattern)).exec(line)?.[1]).toBe("12");
});

test.each(
  [
    [{ error_pattern: "Failures:\\n(\\d+)" }, /one line at a time/],
    [{ error_pattern: "[".repeat(500_000) }, /2000 characters/],
    [{ verify_command: "make\0" }, /NUL/],
    [{ task: "t".repeat(2_000_000) }, /1 MiB/],
    [{ error: JSON.parse(`${'{"a":'.repeat(40)}1${"}".repeat(40)}`) }, /32 levels/],
  ].map(([change, cause]) => ({ change, cause })),
)("refuses a goal with $cause", ({ change, cause }) => {
  expect(() => loader()({ ...LOOPGAIN, ...change })).toThrow(cause);
});

test("a pattern may rule a line break out", () => {
  expect(loader()({ ...LOOPGAIN, error_pattern: "[^\\n]*?(\\d+)\\\\n" }).verifier.pattern).toBe("[^\\n]*?(\\d+)\\\\n");
});

test("a megabyte of blank lines does not hold up the search for a crash", async () => {
  const goal = loader()({ ...LOOPGAIN, verify_command: "echo a; yes '' | head -n 1000000; echo 0 failed" });
  expect(await verify(goal, { commit: "", base: "" }, 0)).toMatchObject({ value: 0 });
});

test("a diff is counted from the root, wherever LoopGain's file lies", async () => {
  const goal = { error: { mode: "diff", pattern: "oldApi" } };
  const box = sandbox({ "app/.loopgain-goal.json": goal, "app/a.js": "oldApi(); oldApi();" });
  const commit = box.git("rev-parse", "HEAD");
  const loaded = loadGoal(join(box.repo, "app/.loopgain-goal.json"), box.repo);
  expect(await verify(loaded, { commit, base: commit }, 0)).toMatchObject({ value: 3 });
});
