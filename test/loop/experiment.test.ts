import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOLD, startedRun } from "../support/run.ts";
import { writeFiles } from "../support/sandbox.ts";

test("each kind of verdict, with every candidate reachable and only keeps on the branch", async () => {
  const run = await startedRun({ plan: { guards: [{ name: "tests", command: "! grep broken src/value" }] } });
  expect(run.started).toMatchObject({ tag: "t", worktree: run.worktree, baseline: 100 });
  expect(await run.attempt(90)).toMatchObject({ experiment: 1, status: "keep", value: 90, change: 0.1 });
  expect(await run.attempt(99)).toMatchObject({ status: "discard", value: 99, change: -0.1 });
  expect(await run.attempt("oops")).toMatchObject({ status: "crash", value: null });
  expect(await run.attempt("1\nbroken")).toMatchObject({ status: "rejected", code: "guard" });
  expect(await run.attempt({ "src/value": "1\n", "README.md": "" })).toMatchObject({
    status: "rejected",
    code: "scope",
  });
  expect(await run.attempt({ "bench/metric.sh": "echo 1" })).toMatchObject({ status: "rejected", code: "protected" });
  expect((await run.json(["try", "nothing"])).error.code).toBe("no_edit");

  expect(run.git("log", "--format=%B", "main..deeploop/t").trim()).toBe(
    "Change to 90\n\nvalue: 100 to 90, 10.0% better",
  );
  expect(run.git("-C", run.worktree, "status", "--porcelain")).toBe("");
  run.git("reflog", "expire", "--expire=now", "--all");
  run.git("gc", "--quiet", "--prune=now");
  for (const { commit } of run.rows()) expect(run.git("for-each-ref", "--contains", commit)).not.toBe("");
  expect(await run.attempt(80)).toMatchObject({ experiment: 7, status: "keep" });
  expect(await run.json(["status"])).toMatchObject({
    experiments: 7,
    best: 80,
    anchor: run.git("rev-parse", "deeploop/t"),
  });
  expect((await run.json(["show", "2"])).diff).toContain("+99");
});

test("whatever the model does with git, the experiment is the whole difference from the anchor", async () => {
  const run = await startedRun();
  const git = (...args) => run.git("-C", run.worktree, ...args);
  run.edit({ "src/committed": "a\n" });
  git("add", "--all");
  git("commit", "--quiet", "--message=Mine");
  git("switch", "--quiet", "--create", "elsewhere");
  run.edit({ "src/staged": "b\n" });
  git("add", "--all");
  git("update-index", "--assume-unchanged", "src/value");
  rmSync(join(run.worktree, ".git"));
  const { status, commit } = await run.attempt(50);
  expect(status).toBe("keep");
  expect(run.git("diff", "--name-only", "main", commit).split("\n")).toEqual([
    "src/committed",
    "src/staged",
    "src/value",
  ]);
  expect(run.git("rev-list", "--count", "main..deeploop/t")).toBe("1");
  expect(git("status", "--porcelain", "--branch")).toBe("## deeploop/t");
  expect(run.read("src/value")).toBe("100\n");
});

test("an edit made during the measurement is saved, and two tries at once make one row", async () => {
  const run = await startedRun({ before: HOLD });
  const first = run.attempt("90\nhold");
  await run.awaitFile("holding");
  const second = run.cli(["try", "the same", "--json"]);
  run.edit({ "src/value": "1\n", "src/late": "late\n" });
  const impatient = { env: { CLAUDE_CODE_SESSION_ID: "s", BASH_DEFAULT_TIMEOUT_MS: "500" } };
  expect(await run.json(["try", "a third"], impatient)).toMatchObject({ status: "measuring" });
  writeFiles(run.dir, { go: "" });
  const [result] = await Promise.all([first, second]);
  expect(result).toMatchObject({ status: "keep", value: 90 });
  expect(run.git("show", `${result.saved}:src/late`)).toBe("late");
  expect(existsSync(join(run.worktree, "src/late"))).toBe(false);
  expect(run.rows()).toHaveLength(2);
});

test("a patch that is offered again is cited, and measured only against a new anchor", async () => {
  const run = await startedRun({ before: 'echo >> "$OUT/count"', files: { "src/other": "a\n" } });
  const first = await run.attempt({ "src/other": "b\n" });
  const measurements = run.read(join(run.dir, "count")).length;
  expect(await run.attempt({ "src/other": "b\n" })).toMatchObject({
    status: "discard",
    duplicate_of: 1,
    commit: first.commit,
  });
  expect(run.read(join(run.dir, "count")).length).toBe(measurements);
  expect(run.read(join(run.worktree, "src/other"))).toBe("a\n");
  await run.attempt(90);
  expect(await run.attempt({ "src/other": "b\n" })).toMatchObject({ experiment: 3, tried_before: { experiment: 1 } });
});

test("a new file that git ignores is named once, and left alone", async () => {
  const run = await startedRun({ files: { ".gitignore": "*.gen\n" } });
  expect((await run.attempt({ "src/value": "200\n", "src/table.gen": "" })).ignored).toEqual(["src/table.gen"]);
  expect((await run.attempt(300)).ignored).toEqual([]);
  expect(existsSync(join(run.worktree, "src/table.gen"))).toBe(true);
});

test("a simplification is kept at an equal score, but not at a worse one or if it is no smaller", async () => {
  const run = await startedRun({ files: { "src/extra": "one two three four\n" } });
  expect(await run.attempt({ "src/extra": "one two three\n" })).toMatchObject({ status: "discard" });
  expect(await run.attempt({ "src/extra": "one two three\n" }, "--simplify")).toMatchObject({
    status: "keep",
    code: "simpler",
  });
  expect(await run.attempt({ "src/extra": "one\n", "src/value": "101\n" }, "--simplify")).toMatchObject({
    status: "discard",
  });
  expect(await run.attempt({ "src/extra": "one two three and more\n" }, "--simplify")).toMatchObject({
    status: "discard",
  });
});

test("a benchmark that is deleted gives a few crashes, then a pause that names the cause", async () => {
  const run = await startedRun({ before: '[ -e "$OUT/gone" ] && exec no-such-benchmark' });
  writeFiles(run.dir, { gone: "" });
  for (const value of [90, 90, 80])
    expect(await run.attempt(value)).toMatchObject({ status: "crash", code: "environment" });
  expect(await run.json(["status"])).toMatchObject({
    state: "paused",
    reason: expect.stringContaining("no-such-benchmark"),
  });
  expect((await run.attempt(90)).error.code).toBe("not_running");
  rmSync(join(run.dir, "gone"));
  expect(await run.json(["resume"])).toMatchObject({ state: "running" });
  expect(await run.attempt(90)).toMatchObject({ status: "keep" });
});

test("a guard that is flaky on the anchor too is reported as flaky", async () => {
  // Of each three runs, wherever they are, the first and the last fail.
  const command = '[ -e "$OUT/flaky" ] || exit 0; n=$(wc -l < "$OUT/flaky"); echo >> "$OUT/flaky"; [ $((n % 3)) = 1 ]';
  const run = await startedRun({ plan: { guards: [{ name: "tests", command }] } });
  writeFiles(run.dir, { flaky: "" });
  expect(await run.attempt(90)).toMatchObject({
    status: "crash",
    code: "environment",
    reason: expect.stringContaining("flaky"),
  });
});

test("the brief is enough to go on, and lists only what was measured as dead", async () => {
  const run = await startedRun({ plan: { profile: 'echo "hot: $(cat src/value)"' } });
  await run.attempt(90);
  await run.attempt(95);
  await run.attempt("typo");
  await run.json(["steer", "leave the parser alone"]);
  await run.json(["journal", "--learned", "small is good", "--idea", "try a trie"]);
  const { brief } = await run.json(["status", "--brief"]);
  for (const fact of [
    "make the value smaller",
    run.worktree,
    "leave the parser alone",
    "small is good",
    "try a trie",
    "hot: 90",
  ]) {
    expect(brief).toContain(fact);
  }
  const section = (heading) => brief.split("\n\n").find((part) => part.includes(heading));
  expect(section("Kept")).toContain("Change to 90");
  expect(section("Do not repeat")).toContain("Change to 95");
  expect(section("Do not repeat")).not.toContain("typo");
  expect(section("Not settled")).toContain("typo");
});
