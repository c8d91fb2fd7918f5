import { appendFileSync, cpSync, existsSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { awaitDeath, HOLD, project, startedRun } from "../support/run.ts";
import { writeFiles } from "../support/sandbox.ts";

test("kill -9 of the runner ends its benchmark, and loses neither the edit nor the candidate", async () => {
  const run = await startedRun({ before: HOLD });
  const tried = run.attempt("90\nhold");
  const benchmark = await run.awaitFile("holding");
  process.kill(run.runnerPid(), "SIGKILL");
  expect((await tried).error).toMatchObject({
    code: "runner_died",
    message: expect.stringContaining("deeploop resume"),
  });
  await awaitDeath(benchmark);
  expect(await run.json(["status"])).toMatchObject({ interrupted: true, experiments: 0 });
  expect(run.git("for-each-ref", "refs/deeploop")).not.toBe("");
  writeFiles(run.dir, { go: "" });
  expect(await run.json(["resume"])).toMatchObject({ state: "running", interrupted: false });
  expect(await run.json(["try", "Again"])).toMatchObject({ experiment: 1, status: "keep" });
});

test("an experiment outlives its caller, and a pause during it wins", async () => {
  const run = await startedRun({ before: HOLD, plan: { metric: { target: 95 } } });
  run.edit("90\nhold");
  const caller = run.cli(["try", "Lower it"]);
  await run.awaitFile("holding");
  caller.kill("SIGKILL");
  await run.json(["pause"]);
  writeFiles(run.dir, { go: "" });
  await awaitDeath(run.runnerPid());
  expect(await run.json(["status"])).toMatchObject({ state: "paused", experiments: 1, best: 90 });
  expect(await run.json(["resume"])).toMatchObject({ state: "finished", code: "target" });
});

test("a row that a kill kept from the branch, the journal and the state is replayed once", async () => {
  const run = await startedRun();
  const before = Object.fromEntries(
    ["state.json", "journal.md"].map((name) => [name, run.read(join(run.records, name))]),
  );
  const { commit } = await run.attempt(90);
  writeFiles(run.records, before);
  run.git("update-ref", "refs/heads/deeploop/t", "main");
  appendFileSync(join(run.records, "results.tsv"), "2\tkeep\thalf a ro");
  await run.json(["resume"]);
  await run.json(["resume"]);
  expect(run.git("rev-parse", "deeploop/t")).toBe(commit);
  expect(run.read(join(run.records, "journal.md")).match(/## Experiment 1/g)).toHaveLength(1);
  expect(await run.attempt(80)).toMatchObject({ experiment: 2 });
  expect(run.rows().map(({ value }) => value)).toEqual([100, 90, 80]);
});

test("git clean, a deleted worktree, deleted checkouts and stale locks all end in recovery", async () => {
  const run = await startedRun();
  appendFileSync(join(run.records, "journal.md"), "\nMy own note\n");
  await run.attempt(90);
  const records = () => ["results.tsv", "journal.md", "plan.json"].map((name) => run.read(join(run.records, name)));
  const before = records();
  run.git("clean", "-ffdx");
  run.git("worktree", "prune");
  expect(existsSync(run.records)).toBe(false);
  expect(await run.json(["resume"])).toMatchObject({ state: "running", best: 90 });
  expect(records()).toEqual(before);
  expect(run.read(join(run.worktree, "src/value"))).toBe("90\n");

  for (const lock of ["refs/heads/deeploop/t", "worktrees/deeploop-t+a/index", "deeploop/runs/t/deeploop-main.index"]) {
    run.write({ [`.git/${lock}.lock`]: "" });
    utimesSync(join(run.repo, `.git/${lock}.lock`), 0, 0);
  }
  expect(await run.attempt(80)).toMatchObject({ status: "keep" });
  rmSync(join(run.env.DEEPLOOP_HOME, "checkouts"), { recursive: true });
  expect(await run.attempt(70)).toMatchObject({ status: "keep" });

  await run.json(["finish"]);
  run.write({ ".git/index.lock": "" });
  expect((await run.json(["merge", "--yes"])).error.message).toContain("index.lock");
  expect(run.read("src/value")).toBe("100\n");
});

test("a copied or moved repository runs nothing until it is approved again, and the original is not disturbed", async () => {
  const run = await startedRun();
  const [copy, moved] = [join(run.dir, "copy"), join(run.dir, "moved")];
  cpSync(run.repo, copy, { recursive: true });
  for (const cwd of [copy, moved]) {
    if (cwd === moved) renameSync(run.repo, moved);
    writeFiles(cwd, { ".deeploop/t/worktree/src/value": "90\n" });
    expect((await run.json(["try", "Lower it"], { cwd })).error.message).toContain("deeploop approve");
    await run.json(["approve", "--yes"], { cwd });
    expect(await run.json(["try", "Lower it"], { cwd })).toMatchObject({ experiment: 1, status: "keep" });
  }
});

test("a damaged record names its file and cause, and loses nothing", async () => {
  const run = await startedRun();
  await run.json(["resume", "--session", "s1"]);
  await run.attempt(90);
  await run.json(["steer", "go gently"]);
  const [state, ledger] = [join(run.records, "state.json"), join(run.records, "results.tsv")];
  const sound = run.read(ledger);
  const damages = [
    [state, "{", /state\.json: not valid JSON/],
    [state, '{"version":99}', /Upgrade deeploop/],
    [ledger, sound.replace("keep", "kept"), /results\.tsv, line 3: status should be one of/],
    [ledger, sound.replace(/^0\t.*\n/m, ""), /line 2: expected experiment 0/],
  ];
  for (const [file, damaged, message] of damages) {
    const original = run.read(file);
    writeFileSync(file, damaged);
    expect((await run.attempt(80)).error.message).toMatch(message);
    expect(await run.json(["list"])).toMatchObject([{ tag: "t", reason: expect.stringMatching(message) }]);
    expect(run.read(file)).toBe(damaged);
    writeFileSync(file, original);
  }

  rmSync(state);
  expect(await run.json(["status"])).toMatchObject({ state: "paused", session_id: null, best: 90, experiments: 1 });
  rmSync(state);
  rmSync(join(run.repo, ".git/deeploop"), { recursive: true });
  writeFileSync(ledger, `\uFEFF${sound.replaceAll("\n", "\r\n\r\n")}`);
  expect(await run.json(["resume"])).toMatchObject({ state: "running", best: 90, experiments: 1 });
  expect(run.git("show", `${run.git("for-each-ref", "--format=%(refname)", "refs/deeploop/t/saved")}:src/value`)).toBe(
    "80",
  );
  expect(await run.attempt(70)).toMatchObject({ experiment: 2, status: "keep" });
});

test("a start that is killed in its set-up begins that again from nothing", async () => {
  const setup = 'mkdir deps && if [ ! -e "$OUT/holding" ]; then echo $$ > "$OUT/holding"; sleep 100; fi';
  const run = project({ plan: { setup } });
  const starting = run.start();
  await run.awaitFile("holding");
  process.kill(run.runnerPid(), "SIGKILL");
  expect((await starting).error.code).toBe("runner_died");
  expect(await run.json(["resume"])).toMatchObject({ state: "running", best: 100 });
});
