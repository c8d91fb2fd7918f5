import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { awaitDeath, HOLD, project, startedRun } from "../support/run.ts";
import { writeFiles } from "../support/sandbox.ts";

test.each(["echo METRIC value=NaN", "echo METRIC value=-Infinity", "true", "echo 5; exit 1"])(
  "`%s` is never a baseline, and the failed start leaves no run",
  async (command) => {
    const run = project({ plan: { metric: { command } } });
    expect((await run.start()).error).toMatchObject({
      code: "baseline",
      message: expect.stringContaining("The metric"),
    });
    expect(await run.json(["list"])).toEqual([]);
    expect(existsSync(run.records)).toBe(false);
    expect(run.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
    expect(run.git("worktree", "list").split("\n")).toHaveLength(1);
  },
);

test("a hung benchmark ends with its whole group, and a flood of output leaves a capped log", async () => {
  const before = `
    if grep -q hang src/value; then sleep 600 & echo $! > "$OUT/child"; wait; fi
    if grep -q flood src/value; then echo first; yes | head -c 30000000; echo; fi`;
  const run = await startedRun({ before });
  expect(await run.attempt("50\nflood")).toMatchObject({ status: "keep", value: 50 });
  const log = join(run.records, "logs/1.log");
  expect(statSync(log).size).toBeLessThan(2_000_000);
  expect(run.read(log)).toMatch(/first.*bytes left out.*METRIC value=50/s);

  run.writePlan({ metric: { timeout: "3s" } });
  await run.json(["approve", "--tag", "t", "--plan", run.planFile, "--yes"]);
  expect(await run.attempt("1\nhang")).toMatchObject({ status: "crash", code: "timeout" });
  await awaitDeath(await run.awaitFile("child"));
});

test("nothing that a build or a measurement leaves behind reaches the next, except the plan's cache", async () => {
  const before = `
    for trace in left "$TMPDIR/left" deps/left out/left; do [ -e "$trace" ] && exit 7; echo > "$trace"; done
    mkdir folder || exit 8
    grep -q x deps/lib bench/data && exit 9
    grep -q tamper src/value && echo x >> deps/lib && echo x >> bench/data
    mkdir -p cache; echo >> cache/uses; cp cache/uses "$OUT/uses"; echo log > bench/run.log`;
  const plan = {
    setup: 'mkdir deps && echo > deps/lib && echo >> "$OUT/setups"',
    build: "mkdir out && cp src/value out/value",
    cache: ["cache"],
    metric: { command: "sh bench/metric.sh > /dev/null && head -1 out/value" },
  };
  const run = await startedRun({
    before,
    plan,
    files: { "bench/data": "\n", ".gitignore": "out\n", "src/deps.lock": "1\n" },
  });
  const setups = () => run.read(join(run.dir, "setups")).length;
  expect(await run.attempt(200)).toMatchObject({ status: "discard", value: 200 });
  const settled = setups();
  expect(await run.attempt(90)).toMatchObject({ status: "keep", value: 90 });
  expect(setups()).toBe(settled);
  expect(run.read(join(run.dir, "uses")).length).toBeGreaterThan(2);
  expect(run.git("diff", "--name-only", "main", "deeploop/t")).toBe("src/value");

  expect(await run.attempt({ "src/value": "300\n", "src/deps.lock": "2\n" })).toMatchObject({ status: "discard" });
  expect(setups()).toBe(settled + 1);
  expect(await run.attempt("80\ntamper")).toMatchObject({ status: "keep" });
  expect(await run.json(["finish"])).toMatchObject({ baseline: 100, final: 80 });
});

test("ignored files are brought along as copies, and never reach a commit", async () => {
  const before = '. ./.env; [ "$KEY" = secret ] && [ -e data/big ] || exit 1; echo > data/scratch';
  const run = project({
    before,
    plan: { scope: ["."], bring: [".env", "data"] },
    files: { ".gitignore": ".env\ndata\n" },
  });
  expect((await run.start()).error.message).toContain(".env does not exist");
  run.write({ ".env": "KEY=secret\n", "data/big": "rows\n" });
  expect(await run.start()).toMatchObject({ baseline: 100 });
  const { commit } = await run.attempt({ ".gitignore": "", "src/value": "90\n" });
  expect(run.git("diff", "--name-only", "main", commit).split("\n")).toEqual([".gitignore", "src/value"]);
  expect(run.git("log", "--all", "--oneline", "--", ".env", "data")).toBe("");
  expect(existsSync(join(run.repo, "data/scratch"))).toBe(false);
  expect(run.read(join(run.worktree, ".env"))).toBe("KEY=secret\n");
});

test("timed measurements of two runs never overlap", async () => {
  const command =
    'mkdir "$OUT/busy" || echo >> "$OUT/overlaps"; sleep 0.02; rmdir "$OUT/busy"; grep -q . src/value && echo $((1000 + $$ % 7))';
  const run = project({ plan: { metric: { command, budget: "1s" } } });
  const started = await Promise.all([1, 2].map(() => run.json(["start", "--plan", run.planFile, "--yes"])));
  expect(started.map(({ tag }) => tag).sort()).toEqual(["make-value-smaller", "make-value-smaller-2"]);
  expect((await run.json(["status"])).error.code).toBe("ambiguous");
  const tried = await Promise.all(
    started.map(({ worktree }) => {
      writeFiles(worktree, { "src/value": "1\n" });
      return run.json(["try", "No change"], { cwd: join(worktree, "src") });
    }),
  );
  expect(tried.map(({ experiment }) => experiment)).toEqual([1, 1]);
  expect(existsSync(join(run.dir, "overlaps"))).toBe(false);
});

test("a sample taken across a sleep is thrown away, and the sleep counts against no limit", async () => {
  const before = `[ -e "$OUT/go" ] || once=1; ${HOLD}; if [ -n "$once" ] && grep -q hold src/value; then echo 999; exit; fi`;
  const run = await startedRun({ before });
  const tried = run.attempt("90\nhold");
  await run.awaitFile("holding");
  const began = performance.now();
  process.kill(run.runnerPid(), "SIGSTOP");
  const elapsed = JSON.parse(run.read(join(run.records, "state.json"))).elapsed;
  await sleep(6000);
  writeFiles(run.dir, { go: "" });
  process.kill(run.runnerPid(), "SIGCONT");
  expect(await tried).toMatchObject({ status: "keep", value: 90 });
  const counted = (await run.json(["status"])).elapsed - elapsed;
  expect(counted).toBeLessThan((performance.now() - began) / 1000 - 3);
});

test("exec runs only what the plan allows, and its traces are no edit", async () => {
  const plan = { allow: ["touch"], holdout: "echo 42", guards: [{ name: "tests", command: "test -s src/value" }] };
  const run = await startedRun({ before: "echo log > src/run.log; echo log > bench/run.log", plan });
  const exec = (...words) => run.cli(["exec", "--", ...words]);
  run.edit(90);
  expect((await exec("sh", "bench/metric.sh")).stdout).toBe("METRIC value=90");
  expect((await exec("tests")).exitCode).toBe(0);
  expect((await exec("git", "diff", "--stat")).stdout).toContain("src/value");
  expect((await exec("touch", "src/$(echo new)")).exitCode).toBe(0);
  for (const refused of [
    ["rm", "src/value"],
    ["echo 42"],
    ["git", "commit"],
    ["git", "diff", "--outp=x"],
    ["git", "diff", "/dev/null", run.planFile],
    ["git", "diff", "src/value", "../plan.json"],
    ["git", "blame", `--contents=${run.planFile}`, "src/value"],
    ["touch a; rm b"],
  ]) {
    expect((await exec(...refused)).stderr).toContain("does not allow");
  }
  const { commit } = await run.json(["try", "Lower it"]);
  expect(run.git("diff", "--name-only", "main", commit).split("\n")).toEqual(["src/$(echo new)", "src/value"]);
  const rewritten = await run.attempt({ "src/run.log": "Now an edit\n" });
  expect(run.git("show", `${rewritten.commit}:src/run.log`)).toBe("Now an edit");
});

test("every command of the plan has a TMPDIR, in a checkout and through exec", async () => {
  const usesIt = 'test -d "$TMPDIR" && echo It has one';
  const run = await startedRun({ plan: { setup: usesIt, build: usesIt, profile: usesIt } });
  expect((await run.json(["status", "--brief"])).brief).toContain("present code:\nIt has one");
  expect((await run.cli(["exec", "--", "profile"])).stdout).toBe("It has one");
});
