import { appendFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { fire } from "../support/claude-hooks.ts";
import { copyPackage } from "../support/package-copy.ts";
import { project } from "./project.ts";

async function running(options) {
  const box = project(options);
  await box.start("one");
  const stop = (fields, more) => fire(box, "Stop", { last_assistant_message: "An idea", ...fields }, more);
  return { ...box, stop, edit: (cost) => box.write({ [box.costFile()]: `${cost}\n` }) };
}

test("the decision is the same from a subfolder, the worktree and a deleted folder, with no transcript", async () => {
  const box = await running();
  for (const [n, cwd] of [join(box.repo, "src"), box.worktree(), join(box.repo, "gone")].entries()) {
    box.edit(900 - 100 * n);
    const reply = await box.stop({ cwd, stop_hook_active: n > 0, transcript_path: join(box.dir, "missing.jsonl") });
    expect(reply.additionalContext).toMatch(new RegExp(`^#${n + 1} keep[^]*Goal: lower the cost`));
    expect(reply.systemMessage).toMatch(/^deeploop #\d keep: .* An idea$/);
  }
});

test("turns with no edit pause the run, and say why, well before Claude Code's cap of 8", async () => {
  const box = await running({ plan: { notify: 'echo "$DEEPLOOP_EVENT" >> ../told' } });
  const replies = [];
  for (let turn = 0; turn < 6; turn++) replies.push(await box.stop());
  expect(replies.map((reply) => Boolean(reply?.additionalContext))).toEqual([true, true, true, false, false, false]);
  expect(replies[3].systemMessage).toContain("no new edit");
  expect(await box.status()).toMatchObject({ state: "paused", code: "idle" });
  expect(box.read("../told")).toBe("paused\n");
});

test("a subagent's half-made edit is not measured, but a server holds nothing up", async () => {
  const box = await running();
  box.edit(900);
  expect(await box.stop({ background_tasks: [{ type: "subagent", status: "running" }] })).toBeUndefined();
  expect(box.rows()).toHaveLength(1);
  const reply = await box.stop({ background_tasks: [{ type: "shell", status: "running" }] });
  expect(reply.additionalContext).toContain("#1 keep");
});

test("another session, or an unusable id, gets no output and changes nothing, whatever the environment says", async () => {
  const box = await running();
  box.edit(900);
  const before = box.read(".deeploop/cost/state.json");
  for (const session_id of ["two", "", "null", null, undefined, "../sessions/one"]) {
    expect(await box.stop({ session_id }, { env: { CLAUDE_CODE_SESSION_ID: "one" } })).toBeUndefined();
  }
  expect(box.read(".deeploop/cost/state.json")).toBe(before);
  expect((await box.stop({}, { env: { CLAUDE_CODE_SESSION_ID: "two" } })).additionalContext).toContain("#1 keep");
});

test("a pause that races the hook always wins", { timeout: 900_000 }, async () => {
  const box = await running();
  for (let round = 0; round < (process.env.CI ? 100 : 10); round++) {
    if (round % 2) box.edit(2000 + round);
    await Promise.all([box.stop(), box.json(["pause"])]);
    expect(await box.status()).toMatchObject({ state: "paused", code: "user" });
    expect((await box.stop())?.additionalContext).toBeUndefined();
    await box.json(["resume"]);
  }
});

test("a damaged state or a withdrawn approval lets Claude stop, says why and measures nothing", async () => {
  const box = await running();
  box.edit(900);
  await box.json(["revoke"]);
  expect(await box.stop()).toEqual({ systemMessage: expect.stringContaining("approve") });
  box.write({ ".deeploop/cost/state.json": "{" });
  expect(await box.stop()).toEqual({ systemMessage: expect.stringContaining("state.json") });
  expect(box.rows()).toHaveLength(1);
});

test("the summary is given once, and then Claude may stop", async () => {
  const box = await running({ metric: { target: 500 } });
  box.edit(400);
  expect((await box.stop()).additionalContext).toMatch(/cost: 1000 to 400[\s\S]*deeploop merge/);
  expect(await box.stop()).toBeUndefined();
});

test("each message's tokens count once, subagents' too, across a line that was cut short", async () => {
  const box = await running();
  const transcript_path = join(box.dir, "one.jsonl");
  const line = (id, output_tokens, timestamp = new Date().toISOString()) =>
    `${JSON.stringify({ timestamp, message: { id, usage: { input_tokens: 100, output_tokens } } })}\n`;
  const cut = line("c", 7);
  box.write({
    [transcript_path]: line("old", 5, "2020-01-01T00:00:00Z") + line("a", 1) + line("a", 20) + cut.slice(0, -9),
    [join(box.dir, "one/subagents/agent-1.jsonl")]: line("b", 3),
  });
  box.edit(900);
  await box.stop({ transcript_path });
  appendFileSync(transcript_path, cut.slice(-9));
  box.edit(800);
  await box.stop({ transcript_path });
  expect(box.rows().map(({ tokens }) => Number(tokens))).toEqual([0, 223, 107]);
});

test("the hook needs only node, git and a shell, from a folder with spaces and accents", async () => {
  const box = await running({ name: "mon dépôt" });
  const plugin = copyPackage(join(box.dir, "dé loop"), { linked: true });
  const PATH = join(box.dir, "bin");
  mkdirSync(PATH);
  for (const name of ["node", "git", "sh"]) {
    symlinkSync(execaSync("sh", ["-c", `command -v ${name}`]).stdout, join(PATH, name));
  }
  box.edit(900);
  expect((await box.stop({}, { plugin, env: { PATH } })).additionalContext).toContain("#1 keep");
});

test("a session whose repository is gone may stop", async () => {
  const box = await running();
  rmSync(box.repo, { recursive: true });
  expect(await box.stop()).toBeUndefined();
});

test("an API error that needs the user wakes nobody, notifies them, and is cleared by the next turn", async () => {
  const box = await running({ plan: { notify: 'echo "$DEEPLOOP_MESSAGE" > ../told' } });
  expect(await fire(box, "StopFailure", { error: "authentication_failed" })).toBeUndefined();
  expect(box.read("../told")).toContain("authentication_failed");
  expect((await box.status()).waiting.reason).toContain("authentication_failed");
  await box.stop();
  expect(await box.status()).toMatchObject({ state: "running", waiting: null });
});
