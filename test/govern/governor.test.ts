import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { governOnEnd, governStop } from "../../src/claude/govern-stop.ts";
import { loadGoal } from "../../src/govern/goal.ts";
import { restore } from "../../src/govern/restore.ts";
import { findTask } from "../../src/govern/session.ts";
import { startTask } from "../../src/govern/turn.ts";
import { approve, revoke } from "../../src/plan/approval.ts";
import { armedSessions } from "../../src/store/sessions.ts";
import { GOAL, project } from "./project.ts";

function enter(box) {
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const stop = (input = {}) => {
    return governStop({ hook_event_name: "Stop", session_id: "one", cwd: box.repo, stop_hook_active: true, ...input });
  };
  let edits = 0;
  const turn = (failing, input = {}) => {
    box.write({ failing: `${failing}\n`, "work.txt": `edit ${++edits}\n` });
    return stop(input);
  };
  const start = async () => {
    const goal = loadGoal(join(box.repo, GOAL), box.repo);
    approve(goal.subject);
    await startTask(goal, "one");
  };
  return { ...box, stop, turn, start, task: () => findTask(box.repo, {}) };
}

async function governed(failing, goal) {
  const box = enter(project(failing, goal));
  await box.start();
  return box;
}

describe("a governed task", () => {
  test("goes on while the error falls, and lets go at the target", async () => {
    const box = await governed(5);
    expect((await box.turn(2)).context).toMatch(/fast converging \(error 5 → 2, target 0\)[\s\S]*2 failed, 3 passed/);
    expect(await box.turn(0)).toEqual({ notice: expect.stringMatching(/target met.*best is turn 2/) });
    expect(armedSessions()).toEqual([]);
    expect(await box.turn(4)).toBeUndefined();
    expect(box.runs()).toBe(3);
  });

  test.each([
    ["stall", [3, 3, 3], { stall_terminate_count: 2 }, /stalled.*best is turn 1/],
    ["oscillation", [3, 4, 3, 4, 3], {}, /oscillating.*best is turn 1/],
    ["divergence", [7, 9], {}, /diverging.*best is turn 0.*govern restore/],
    ["limit", [4, 3], { max_turns: 2 }, /cap on turns.*best is turn 2/],
  ])("halts on %s, naming the reason and the best turn", async (code, errors, goal, message) => {
    const box = await governed(5, goal);
    for (const failing of errors.slice(0, -1)) expect(await box.turn(failing)).toHaveProperty("context");
    expect(await box.turn(errors.at(-1))).toEqual({ notice: expect.stringMatching(message), halt: expect.any(String) });
    expect(box.task()).toMatchObject({ state: "finished", code });
  });

  test.each([
    ["exits with an error", {}, /exited with code 2 and printed no line/],
    ["hides its exit code in a pipe", { verify_command: "sh verify.sh 2>&1 | tail -1" }, /seems to have crashed/],
  ])("tells a verifier that crashed and %s from one that passed", async (_, goal, cause) => {
    const box = await governed(5, goal);
    expect(await box.turn("crash")).toEqual({ notice: expect.stringMatching(cause) });
    expect(box.task()).toMatchObject({ state: "running", best: { turn: 0, value: 5 } });
    expect((await box.turn(0)).notice).toMatch(/target met/);
  });

  test.each([
    ["times out", { verify_command: "echo 0 failed; sleep 60", timeout_seconds: 0.2 }, null],
    ["is not installed", { verify_command: "echo 0 failed; no-such-program" }, null],
    ["matches nothing, where that is not to mean zero", { verify_command: "true", no_match_means_zero: false }, null],
    ["counts with grep, which fails on none", { verify_command: "echo ok | grep -c FAIL", error_pattern: "(\\d+)" }, 0],
    ["has a Python pattern", { error_pattern: "(?i)(?P<count>\\d+) FAILED" }, 5],
    ["prints JSON", { verify_command: "echo '{\"n\":7}'", error_pattern: undefined, error: { json_path: "$.n" } }, 7],
  ])("reads a verifier that %s", async (_, goal, value) => {
    expect((await governed(5, goal)).task().turns[0].value).toBe(value);
  });

  test("runs no verifier for a turn that changed nothing, even if the verifier writes files", async () => {
    const box = await governed(5, { verify_command: "echo $$ >> report.txt; sh verify.sh" });
    expect((await box.stop()).context).toMatch(/changed no file/);
    expect(await box.stop()).toEqual({ notice: expect.stringMatching(/Nothing changed in two turns/) });
    expect(await box.stop({ stop_hook_active: false })).toBeUndefined();
    await box.stop();
    expect((await box.stop()).halt).toMatch(/stalled/);
    expect(box.runs()).toBe(1);
  });

  test("counts the tests that a file which fails to load kept from running", async () => {
    const report = (...outcomes) => {
      const cases = outcomes.map((outcome, index) => `<testcase name="t${index}">${outcome}</testcase>`);
      return { "next.xml": `<testsuite>${cases.join("")}</testsuite>` };
    };
    const error = { mode: "tests", junit: "$TMPDIR/junit.xml" };
    const box = enter(
      project(5, { verify_command: 'cp next.xml "$TMPDIR/junit.xml"', error_pattern: undefined, error }),
    );
    box.write(report("<failure/>", "<failure/>", "", ""));
    await box.start();
    box.write(report("<error/>"));
    await box.stop();
    expect(box.task().turns.map(({ value }) => value)).toEqual([2, 4]);
  });

  test("takes no start that is on target for the best turn", async () => {
    const box = await governed(0);
    await box.turn(6);
    expect(await box.turn(4)).toHaveProperty("context");
    expect(box.task().best).toEqual({ turn: 2, value: 4 });
  });

  test("outlives an exit, but not a cleared conversation", async () => {
    const box = await governed(5);
    governOnEnd({ session_id: "one", reason: "prompt_input_exit" });
    expect(box.task().state).toBe("running");
    governOnEnd({ session_id: "one", reason: "clear" });
    expect(box.task()).toMatchObject({ state: "finished", code: "user" });
  });

  test("belongs to one session, and waits for a subagent", async () => {
    const box = await governed(5);
    expect(await box.turn(4, { session_id: "two" })).toBeUndefined();
    expect(await box.stop({ background_tasks: [{ id: "a", type: "subagent", status: "running" }] })).toBeUndefined();
    expect(box.runs()).toBe(1);
  });
});

describe("nothing runs, and the stop is allowed, when", () => {
  function record({ env }) {
    const approvals = join(env.DEEPLOOP_HOME, "approvals");
    return join(
      approvals,
      readdirSync(approvals, { recursive: true }).find((name) => name.endsWith(".json")),
    );
  }
  const linked = (box) => {
    const file = record(box);
    renameSync(file, join(box.dir, "record.json"));
    symlinkSync(join(box.dir, "record.json"), file);
  };

  test.each([
    ["the goal file was edited", (box) => box.write({ [GOAL]: `${box.read(GOAL)}\n` }), /has changed since/],
    ["the goal file is gone", (box) => rmSync(join(box.repo, GOAL)), /does not exist/],
    ["the approval was revoked", (box) => revoke(box.repo), /not been approved/],
    ["the record is malformed", (box) => writeFileSync(record(box), "{"), /malformed/],
    ["the record is a symbolic link", linked, /symbolic link/],
    ["the record is readable by the group", (box) => chmodSync(record(box), 0o640), /open to other users/],
  ])("%s", async (_, spoil, cause) => {
    const box = await governed(5);
    spoil(box);
    expect(await box.turn(3)).toEqual({ notice: expect.stringMatching(cause) });
    expect(box.runs()).toBe(1);
  });

  test("the checkout is a copy", async () => {
    const box = await governed(5);
    const copy = `${box.repo}-copy`;
    cpSync(box.repo, copy, { recursive: true });
    expect(await box.turn(3, { cwd: copy })).toEqual({ notice: expect.stringMatching(/belongs to/) });
    const { error } = await box.json(["govern", "start", "--goal", GOAL, "--session", "two"], { cwd: copy });
    expect(error.code).toBe("no_consent");
    expect(box.runs()).toBe(1);
  });

  test("there is only a goal file, or an approval with no session", async () => {
    const box = enter(project(5));
    expect(await box.turn(4)).toBeUndefined();
    const inClaude = { env: { CLAUDE_CODE_SESSION_ID: "one" } };
    expect((await box.json(["govern", "start", "--goal", GOAL, "--yes"], inClaude)).error.code).toBe("no_consent");
    expect(await box.json(["govern", "start", "--goal", GOAL, "--yes"])).toMatchObject({ session_id: null });
    expect(await box.turn(3)).toBeUndefined();
    expect(box.runs()).toBe(0);
  });
});

describe("snapshots", () => {
  test("leave the index, branch and stash alone, and restore the best turn and then the present one", async () => {
    const box = enter(project(5));
    box.write({ failing: "stashed\n" });
    box.git("stash");
    box.write({ "staged.txt": "staged\n" });
    box.git("add", "staged.txt");
    box.write({ "staged.txt": "edited since\n", ".gitignore": "*.log\n", "build.log": "mine\n" });
    const gitState = () => [
      readFileSync(join(box.repo, ".git/index")),
      box.git("branch", "-v"),
      box.git("stash", "list"),
    ];
    const before = gitState();

    await box.json(["govern", "start", "--goal", GOAL, "--session", "one", "--yes"]);
    await box.turn(2);
    box.write({ "new/late.txt": "late\n" });
    rmSync(join(box.repo, "staged.txt"));
    await box.turn(6);
    box.write({ "work.txt": "never verified\n" });

    const { turn, saved } = await box.json(["govern", "restore"]);
    expect(turn).toBe(1);
    expect(["failing", "staged.txt", "build.log"].map(box.read)).toEqual(["2\n", "edited since\n", "mine\n"]);
    expect(existsSync(join(box.repo, "new"))).toBe(false);
    box.git("gc", "--quiet", "--prune=now");
    await box.json(["govern", "restore", saved.slice(0, 12)]);
    expect(["failing", "work.txt", "new/late.txt"].map(box.read)).toEqual(["6\n", "never verified\n", "late\n"]);
    expect(gitState()).toEqual(before);
  });

  test("that git has forgotten are named as the cause, and change nothing", async () => {
    const box = enter(project(5));
    await box.start();
    box.git("update-ref", "-d", `refs/deeploop-govern/${box.task().id}/turn-0`);
    box.git("gc", "--quiet", "--prune=now");
    box.write({ failing: "6\n" });
    await expect(restore(box.task(), undefined)).rejects.toThrow(/no longer has the snapshot/);
    expect(box.read("failing")).toBe("6\n");
  });

  test("keep an ignored file that a restore would overwrite", async () => {
    const box = enter(project(5));
    box.write({ "notes.txt": "old\n", "out/a.txt": "a\n" });
    await box.start();
    rmSync(join(box.repo, "out"), { recursive: true });
    box.write({ ".gitignore": "notes.txt\nout\n", "notes.txt": "precious\n", out: "now a file\n" });
    const { saved } = await restore(box.task(), undefined);
    expect(["notes.txt", "out/a.txt"].map(box.read)).toEqual(["old\n", "a\n"]);
    await restore(box.task(), saved);
    expect(["notes.txt", "out"].map(box.read)).toEqual(["precious\n", "now a file\n"]);
  });

  test("notice an edit inside a submodule", async () => {
    const box = enter(project(5));
    box.git("-c", "protocol.file.allow=always", "submodule", "add", project(1).repo, "library");
    await box.start();
    for (const edit of ["one", "two"]) {
      box.write({ "library/failing": edit });
      await box.stop();
    }
    expect(box.runs()).toBe(3);
  });

  test("work before the first commit", async () => {
    const box = enter(project(5));
    box.git("update-ref", "-d", "HEAD");
    rmSync(join(box.repo, ".git/index"));
    await box.start();
    await box.turn(8);
    await restore(box.task(), undefined);
    expect(box.read("failing")).toBe("5\n");
  });
});

test("`govern stop` disarms the session, and `status` and `list` still show the task", async () => {
  const box = await governed(5);
  await box.turn(3);
  expect(await box.json(["govern", "stop"])).toMatchObject({ state: "finished", code: "user" });
  expect(armedSessions()).toEqual([]);
  expect((await box.cli(["govern", "status"])).stdout).toMatch(/stopped by the user[\s\S]*1 +3 +converging/);
  expect(await box.json(["govern", "list"])).toHaveLength(1);
});

test.each([
  [{ max_turn: 3 }, /unknown key "max_turn". Did you mean "max_turns"/],
  [{ verify_command: undefined }, /verify_command: is missing/],
  [{ error_pattern: "(\\d+" }, /error_pattern: Invalid regular expression/],
  [{ error: { json_path: "$.n" } }, /not both/],
  [{ error_pattern: undefined, target_error: undefined, error: { direction: "higher" } }, /target_error: is missing/],
  [{ error_pattern: undefined, error: { mode: "judge", rubric: "nicer" } }, /gives no error to watch/],
])("a goal with %j is refused with its cause", (goal, cause) => {
  const { repo } = project(5, goal);
  expect(() => loadGoal(join(repo, GOAL), repo)).toThrow(cause);
});
