import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { assertAgreement } from "../support/agreement.ts";
import { HOLD, startedRun } from "../support/run.ts";
import { writeFiles } from "../support/sandbox.ts";

/** What each action does to the real run, and to a model of it: its state, its rows, and any edit not yet measured. */
const ACTIONS = {
  edit(run, model, step) {
    model.serial++;
    model.edit = step === 0 ? "oops" : model.best + step;
    run.edit(`${model.edit}\n${model.serial}`);
  },
  async try(run, model) {
    const { status, error } = await run.json(["try", "A change"]);
    if (model.state !== "running") return expect(error.code).toBe("not_running");
    if (model.edit === undefined) return expect(error.code).toBe("no_edit");
    const expected = model.edit === "oops" ? "crash" : model.edit < model.best ? "keep" : "discard";
    expect(status).toBe(expected);
    model.statuses.push(expected);
    if (expected === "keep") model.best = model.edit;
    model.edit = undefined;
  },
  async pause(run, model) {
    await run.json(["pause"]);
    if (model.state === "running") model.state = "paused";
  },
  async resume(run, model) {
    await run.json(["resume"]);
    model.state = "running";
  },
  async finish(run, model) {
    expect(await run.json(["finish"])).toMatchObject({ baseline: 100, final: model.best });
    Object.assign(model, { state: "finished", edit: undefined });
  },
  async kill(run, model) {
    if (model.state !== "running") return;
    for (const file of ["go", "holding"]) rmSync(join(run.dir, file), { force: true });
    model.edit = model.best - 1;
    const tried = run.attempt(`${model.edit}\nhold ${model.serial++}`);
    await run.awaitFile("holding");
    process.kill(run.runnerPid(), "SIGKILL");
    await tried;
    writeFiles(run.dir, { go: "" });
    await run.json(["resume"]);
  },
};

test("after any sequence of actions the records agree, and the user's checkout has not changed", async () => {
  const names = fc.constantFrom(
    "edit",
    "edit",
    "edit",
    "try",
    "try",
    "try",
    "pause",
    "resume",
    "resume",
    "kill",
    "finish",
  );
  const sequences = fc.array(fc.tuple(names, fc.integer({ min: -5, max: 3 })), { minLength: 14, maxLength: 18 });
  const property = fc.asyncProperty(sequences, async (actions) => {
    const run = await startedRun({ before: HOLD });
    run.write({ "src/value": "the user's own\n", untracked: "" });
    const checkout = () => [
      run.git("--no-optional-locks", "status", "--porcelain", "--branch"),
      run.read(".git/index"),
      run.read("src/value"),
    ];
    const before = checkout();
    const model = { state: "running", best: 100, statuses: ["baseline"], edit: undefined, serial: 0 };
    for (const [name, step] of actions) {
      await ACTIONS[name](run, model, step);
      expect(assertAgreement(run.repo, "t").map(({ status }) => status)).toEqual(model.statuses);
      expect(JSON.parse(run.read(join(run.records, "state.json")))).toMatchObject({
        state: model.state,
        best: model.best,
      });
      expect(run.read(join(run.worktree, "src/value")).split("\n")[0]).toBe(String(model.edit ?? model.best));
      expect(checkout()).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 4, endOnFailure: true });
});
