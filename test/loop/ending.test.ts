import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, startedRun } from "../support/run.ts";
import { writeFiles } from "../support/sandbox.ts";

/** The metric is the sum of two files, so that keeps can be reverted one at a time. */
const TWO_PARTS = {
  files: { "src/other": "100\n" },
  plan: { metric: { command: "echo $(($(cat src/value) + $(cat src/other)))" } },
};

test("the user's staged, unstaged and untracked changes outlast a whole run and its merge", async () => {
  const run = project({ files: { staged: "a\n", unstaged: "a\n" }, plan: { metric: { target: 80 } } });
  run.write({ staged: "b\n", unstaged: "b\n", "src/untracked": "b\n" });
  run.git("add", "staged");
  const checkout = () => [
    run.git("--no-optional-locks", "status", "--porcelain"),
    run.git("diff"),
    run.git("diff", "--cached"),
  ];
  const [before, index] = [checkout(), run.read(".git/index")];
  expect((await run.start()).uncommitted).toEqual(["src/untracked"]);
  await run.attempt(90);
  expect((await run.json(["merge", "--yes"])).error.code).toBe("not_finished");
  expect(await run.attempt(80)).toMatchObject({ status: "keep", state: "finished" });
  expect(await run.json(["status"])).toMatchObject({ state: "finished", code: "target" });
  expect(run.read(".git/index")).toBe(index);
  expect((await run.json(["merge"])).error.code).toBe("no_consent");
  expect(run.read("src/value")).toBe("100\n");

  expect(await run.json(["merge", "--yes"])).toMatchObject({ state: "merged" });
  expect(run.read("src/value")).toBe("80\n");
  expect(run.git("rev-list", "--count", "HEAD")).toBe("3");
  expect(checkout()).toEqual(before);
  expect(run.rows()).toHaveLength(3);
  expect([existsSync(run.worktree), readdirSync(join(run.env.DEEPLOOP_HOME, "checkouts"))]).toEqual([false, []]);
});

test("a branch that moved is merged only if it neither conflicts nor fails the check", async () => {
  const run = await startedRun({
    plan: { guards: [{ name: "tests", command: "[ ! -e strict ] || grep 100 src/value" }] },
  });
  await run.attempt(90);
  await run.attempt(80);
  await run.json(["finish"]);
  const base = run.git("rev-parse", "HEAD");
  const mergeOnto = async (files, ...options) => {
    run.git("reset", "--quiet", "--hard", base);
    run.write(files);
    run.git("add", "--all");
    run.git("commit", "--quiet", "--message=Meanwhile");
    return run.json(["merge", "--yes", ...options]);
  };
  for (const [files, code] of [
    [{ "src/value": "95\n" }, "conflict"],
    [{ strict: "" }, "recheck_failed"],
  ]) {
    expect((await mergeOnto(files)).error.code).toBe(code);
    expect([run.git("status", "--porcelain"), run.git("log", "-1", "--format=%s")]).toEqual(["", "Meanwhile"]);
  }
  expect(await mergeOnto({ notes: "" }, "--squash")).toMatchObject({
    state: "merged",
    rechecked: expect.stringContaining("100 to 80"),
  });
  expect(run.git("log", "--format=%s").split("\n")).toEqual(["make the value smaller", "Meanwhile", "Begin"]);
});

test("a merge that would overwrite an uncommitted change leaves it, and drop says what it loses", async () => {
  const run = await startedRun();
  await run.attempt(90);
  run.edit({ "src/draft": "unmeasured\n" });
  expect((await run.json(["drop"])).error.message).toMatch(/1 kept change.*src\/draft/s);
  const { notes } = await run.json(["finish"]);
  expect(run.git("show", `${/refs\/[\w/]+/.exec(notes[0])[0]}:src/draft`)).toBe("unmeasured");
  run.write({ "src/value": "mine\n" });
  expect((await run.json(["merge", "--yes"])).error.message).toContain("src/value");
  expect(run.read("src/value")).toBe("mine\n");

  await run.json(["drop", "--yes"]);
  expect(await run.json(["list"])).toEqual([]);
  expect(run.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(run.git("worktree", "list").split("\n")).toHaveLength(1);
});

test("a limit ends the run, and only the user's consent raises it", async () => {
  const run = await startedRun({ plan: { limits: { experiments: 1 } } });
  expect(await run.attempt(90)).toMatchObject({ state: "finished" });
  expect(await run.json(["finish"])).toMatchObject({ code: "limit", baseline: 100, final: 90 });
  expect((await run.json(["resume"])).error.message).toContain("--experiments");
  expect((await run.json(["resume", "--experiments", "3"])).error.code).toBe("no_consent");
  expect(await run.json(["resume", "--experiments", "3", "--yes"])).toMatchObject({ state: "running", final: null });
  expect(await run.attempt(80)).toMatchObject({ state: "running" });
});

test("a stall ends the run, and resume gives it fresh patience", async () => {
  const run = await startedRun({ plan: { convergence: "thrifty" } });
  let tried = await run.attempt(50);
  for (let value = 51; tried.state === "running" && value < 90; value++) tried = await run.attempt(value);
  expect(await run.json(["status"])).toMatchObject({ state: "finished", code: "stall" });
  await run.json(["resume"]);
  expect(await run.attempt(99)).toMatchObject({ status: "discard", state: "running" });
});

test("the held-out figure is shown only at the finish, with a warning if the gain does not carry over", async () => {
  const run = await startedRun({ plan: { holdout: "echo 31337" } });
  const seen = [
    run.started,
    await run.attempt(70),
    await run.json(["status", "--brief"]),
    run.read(join(run.records, "logs/0.log")),
  ];
  expect(JSON.stringify(seen)).not.toContain("31337");
  expect((await run.cli(["finish"])).stdout).toMatch(/Held out: value: 31337 to 31337.*only the visible eval/s);
});

test("revert removes one keep, and the model may not offer it again", async () => {
  const run = await startedRun(TWO_PARTS);
  await run.attempt(90);
  await run.attempt({ "src/other": "50\n" });
  await run.attempt({ "src/other": "40\n" });
  expect((await run.json(["revert", "2"])).error.message).toContain("src/other");
  expect(await run.json(["revert", "1"])).toMatchObject({ status: "revert", value: 140, reverts: 1 });
  expect((await run.json(["revert", "1"])).error.code).toBe("not_kept");
  expect(run.read(join(run.worktree, "src/value"))).toBe("100\n");
  expect((await run.json(["status", "--brief"])).brief).toMatch(/Never retry.*Change to 90/s);
  expect(await run.attempt(90)).toMatchObject({ status: "rejected", code: "vetoed" });
  expect(await run.json(["finish"])).toMatchObject({ baseline: 200, final: 140 });
});

test("prune drops a keep that a later one made needless", async () => {
  const command = "sort -n src/value src/other | head -1";
  const run = await startedRun({ files: TWO_PARTS.files, plan: { metric: { command } } });
  await run.attempt(90);
  await run.attempt({ "src/other": "50\n" });
  expect(await run.json(["finish", "--prune"])).toMatchObject({ pruned: [1], baseline: 100, final: 50 });
  expect(run.git("diff", "--name-only", "main", "deeploop/t")).toBe("src/other");
});

test("an amended plan runs once approved, and a changed metric takes a new baseline", async () => {
  const run = await startedRun(TWO_PARTS);
  await run.attempt(90);
  const plan = JSON.parse(run.read(join(run.records, "plan.json")));
  writeFiles(run.records, { "plan.json": { ...plan, scope: ["src/**", "lib/**"] } });
  expect((await run.attempt({ "lib/new": "" })).error.code).toBe("not_approved");
  await run.json(["approve", "--yes"]);
  expect(await run.json(["try", "Now in scope"])).toMatchObject({ experiment: 2, status: "discard" });

  writeFiles(run.dir, { "eval/read.sh": "cat src/value\n" });
  run.writePlan({ add: ["eval"], metric: { command: "sh eval/read.sh" } });
  await run.json(["approve", "--tag", "t", "--plan", run.planFile, "--yes"]);
  expect(await run.json(["resume"])).toMatchObject({ best: 90, experiments: 2 });
  expect(await run.attempt(95)).toMatchObject({ status: "discard" });
  expect(await run.attempt({ "eval/read.sh": "echo 1\n" })).toMatchObject({ code: "protected" });
  expect(await run.json(["finish"])).toMatchObject({ baseline: 100, final: 90 });
});

test("a final figure that is no longer the anchor's is neither shown nor merged", async () => {
  const before = '[ ! -e "$OUT/outage" ] || ! grep -q 100 src/value || exit 1';
  const run = await startedRun({ before });
  await run.attempt(90);
  await run.attempt(80);
  await run.json(["finish"]);
  writeFiles(run.dir, { outage: "" });
  expect((await run.json(["revert", "2"])).error.message).toContain("no final figure");
  expect(await run.json(["status"])).toMatchObject({ best: 90, final: null });
  expect((await run.json(["merge", "--yes"])).error.code).toBe("no_final");
});

test("a merge brings along none of the commits of another branch", async () => {
  const run = project({ plan: { protect: ["*.test.js"] } });
  run.git("switch", "--quiet", "--create", "feature");
  run.git("commit", "--quiet", "--allow-empty", "--message=Half a feature");
  expect((await run.start()).warnings).toEqual([expect.stringContaining("No committed file matches *.test.js")]);
  await run.attempt(90);
  await run.json(["finish"]);
  run.git("switch", "--quiet", "main");
  expect((await run.json(["merge", "--yes"])).error).toMatchObject({
    code: "other_branch",
    message: expect.stringContaining("Half a feature"),
  });
  run.git("switch", "--quiet", "feature");
  expect(await run.json(["merge", "--yes"])).toMatchObject({ state: "merged" });
});

test("a noisy final figure that is taken again quotes the one before", async () => {
  const command = 'echo >> "$OUT/count"; echo $(($(cat src/value) * 100 + $(wc -l < "$OUT/count") * 7 % 13))';
  const run = await startedRun({ plan: { metric: { command } } });
  expect((await run.attempt(70)).reason).toMatch(/the anchor measured 100\d\d/);
  expect((await run.json(["finish"])).notes).toEqual([]);
  expect((await run.json(["finish"])).notes).toEqual([expect.stringMatching(/measured before.*30.0% better/)]);
});
