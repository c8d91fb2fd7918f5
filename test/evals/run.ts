import { expect } from "vitest";
import { sandbox, writeFiles } from "../support/sandbox.ts";

/** A repository with a plan beside it. `start` gives the command's JSON, which may be an error. */
export function planned(files, plan, options) {
  const box = sandbox(files);
  const file = `${box.dir}/plan.json`;
  const run = {
    ...box,
    plan: (more) => writeFiles(box.dir, { "plan.json": { goal: "improve it", scope: ["src/**"], ...more } }),
    file,
    async start() {
      run.started = await box.json(["start", "--plan", file, "--tag", "t", "--yes"], options);
      return run.started;
    },
    async attempt(edits, hypothesis = "An idea") {
      writeFiles(run.started.worktree, edits);
      return box.json(["try", hypothesis], options);
    },
  };
  run.plan(plan);
  return run;
}

export async function started(files, plan, options) {
  const run = planned(files, plan, options);
  expect((await run.start()).error).toBeUndefined();
  return run;
}

export const JUNIT = {
  mode: "tests",
  command: 'node --test --test-reporter=junit --test-reporter-destination="$TMPDIR/junit.xml"',
  junit: "$TMPDIR/junit.xml",
};

/** A node:test file that has `lib` from src/lib.js. */
export function suite(...tests) {
  const head =
    'const assert = require("node:assert"), { test } = require("node:test"), lib = require("../src/lib.js");';
  return [head, ...tests].join("\n");
}
