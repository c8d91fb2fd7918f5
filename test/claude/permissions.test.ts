import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fire } from "../support/claude-hooks.ts";
import { DRAFT, project } from "./project.ts";

const decide = async (box, tool_name, tool_input, more) =>
  (await fire(box, "PreToolUse", { tool_name, tool_input, ...more }))?.permissionDecision;
const inClaude = { env: { CLAUDE_CODE_SESSION_ID: "one" } };

test("with nothing armed, no hook starts Node or writes anything", async () => {
  const box = project();
  const events = "Stop PreToolUse PermissionRequest PostToolBatch UserPromptExpansion UserPromptSubmit Interrupt";
  for (const event of `${events} SessionStart SessionEnd StopFailure`.split(" ")) {
    const fields = { cwd: "/home/me/deeploop", tool_name: "Bash", tool_input: { command: "ls" } };
    expect(await fire(box, event, fields, { env: { PATH: "/nowhere" } })).toBeUndefined();
  }
  expect(existsSync(box.env.DEEPLOOP_HOME)).toBe(false);
});

test("a ticket serves one session and one plan, and ends with its call", async () => {
  const box = project();
  box.write({ [DRAFT]: box.plan });
  const ask = () =>
    decide(box, "Bash", { command: `cd '${box.repo}' && deeploop approve --plan ${DRAFT}` }, { cwd: "/" });
  const approve = async (options = inClaude) => (await box.json(["approve", "--plan", DRAFT, "--yes"], options)).error;

  expect(await ask()).toBe("ask");
  expect(await approve({ env: { CLAUDE_CODE_SESSION_ID: "two" } })).toMatchObject({ code: "no_consent" });
  box.write({ [DRAFT]: { ...box.plan, setup: "echo changed" } });
  expect(await approve()).toMatchObject({ code: "no_consent" });
  for (const event of ["PostToolBatch", "Interrupt", "UserPromptSubmit"]) {
    await ask();
    await fire(box, event, { tool_calls: [] });
    expect(await approve()).toMatchObject({ code: "no_consent" });
  }
  await ask();
  expect(await approve()).toBeUndefined();
});

test("during a run, calls are allowed, refused, put to the user or left to Claude Code", async () => {
  const box = project();
  await box.start("one");
  const worktree = box.worktree();
  symlinkSync(join(box.repo, "src"), join(worktree, "link"));
  box.write({ ".claude/settings.json": { permissions: { allow: ["Bash(make:*)"] } } });
  const edits = [
    [join(worktree, "src/new/file"), "allow"],
    [join(box.repo, DRAFT), "allow"],
    [join(box.repo, "src/cost"), "deny"],
    [join(worktree, "link/cost"), "deny"],
    [`${worktree}/../state.json`, "deny"],
    [join(worktree, ".git"), "deny"],
    [join(box.env.DEEPLOOP_HOME, "approvals/mine.json"), "deny"],
    [join(worktree, ".claude/settings.json"), undefined],
    [join(box.dir, "scratch"), undefined],
  ];
  const commands = [
    ['deeploop try "a; b" 2>&1', "allow"],
    [`rm -r ${worktree}/src`, "allow"],
    ["deeploop drop", "ask"],
    ["deeploop resume --experiments 900", "ask"],
    ["deeploop drop | cat", "deny"],
    ["cd src && cat > cost <<END\n1\nEND", "deny"],
    [`cp ${worktree}/src/cost src/`, "deny"],
    ["git stash", "deny"],
    [`cd ${worktree} && CI=1 npm test | tail`, "deny"],
    ["make all", undefined],
    [`git -C ${worktree} commit -am x`, undefined],
    ["git log", undefined],
    [`cd ${worktree}\ncat > src/cost <<END\na > ${box.repo}/b\nEND`, undefined],
    ["deeploop status && echo more", undefined],
    ['deeploop try "$(echo x)"', undefined],
    ["deeploop status\necho more", undefined],
    ["bin/deeploop status", undefined],
    ["deeploop run --agent-command x --help", undefined],
  ];
  for (const [file_path, decision] of edits) {
    expect([file_path, await decide(box, "Write", { file_path })]).toEqual([file_path, decision]);
  }
  for (const [command, decision] of commands) {
    expect([command, await decide(box, "Bash", { command })]).toEqual([command, decision]);
  }

  const prompt = () => fire(box, "PermissionRequest", { tool_name: "WebFetch", tool_input: {} });
  expect((await prompt()).decision).toEqual({ behavior: "deny", message: expect.stringContaining("deeploop exec") });
  await box.json(["pause"]);
  expect(await prompt()).toBeUndefined();
  expect(await decide(box, "Write", { file_path: join(box.repo, "src/cost") })).toBeUndefined();
  expect(await decide(box, "Write", { file_path: join(worktree, "../results.tsv") })).toBe("deny");
});
