import { join } from "node:path";
import { expect, test } from "vitest";
import { apiError, bash, openClaude, read, runClaude, write } from "../support/claude.ts";
import { begin, DRAFT, project, propose } from "./project.ts";

const GOAL = "/deeploop lower the cost";
const statuses = (box) => box.rows().map(({ status }) => status);

test("killed mid-measurement, Claude Code resumes by session id with a fresh brief, and loses no verdict", async () => {
  const box = project({ metric: { target: 500 } });
  const first = await openClaude(box, function* () {
    yield* begin(box);
    yield* propose(box.costFile(), 900);
    yield* propose(box.costFile(), `800 ${box.gate.path}`);
  });
  first.type(GOAL);
  await box.gate.reached();
  await first.kill();
  const status = await box.status();
  expect(status.resume_command).toBe(`claude --resume ${first.sessionId}`);
  expect(status.warning).toContain("session is closed");
  box.gate.open();

  const script = function* ({ news }) {
    expect(news).toContain("Goal: lower the cost");
    expect((yield "I am back.").news).toContain("#2 keep");
    yield* propose(box.costFile(), 400);
  };
  const second = await runClaude(box, "go on", script, { args: ["--resume", first.sessionId], mode: "default" });
  expect(second.prompts).toEqual([]);
  expect(statuses(box)).toEqual(["baseline", "keep", "keep", "keep"]);
});

test("/deeploop resume takes a run over in a new session, and the old one lets go", async () => {
  const box = project({ metric: { target: 500 } });
  const old = crypto.randomUUID();
  await box.start(old);
  const script = function* () {
    expect((yield bash("deeploop resume")).news).toContain("Goal: lower the cost");
    yield read(box.costFile());
    yield write(box.costFile(), "400\n");
    yield "Make it 400";
  };
  const heir = await runClaude(box, "/deeploop resume", script, { mode: "default" });
  expect(heir.prompts).toEqual([]);
  expect(await box.status()).toMatchObject({ session_id: heir.sessionId, best: 400 });
  await box.json(["resume"]);
  const former = await runClaude(box, "hello", ["Hello."], { args: ["--session-id", old] });
  expect(former.requests).toHaveLength(1);
});

test("after a compaction mid-run, the brief alone carries the run on", async () => {
  const box = project({ metric: { target: 500 } });
  const claude = await runClaude(box, GOAL, function* () {
    yield* begin(box);
    yield* propose(box.costFile(), 900);
    yield bash("deeploop steer 'leave the parser alone'");
    const { conversation } = yield { ...bash("deeploop status"), inputTokens: 990_000 };
    expect(conversation).toContain("Work so far.");
    expect(conversation).toMatch(/leave the parser alone[\s\S]*Make it 900/);
    yield* propose(join(/make one change in (.*)/.exec(conversation)[1], "src/cost"), 400);
  });
  expect(claude.events.some(({ subtype }) => subtype === "compact_boundary")).toBe(true);
  expect(await box.status()).toMatchObject({ state: "finished", code: "target", experiments: 2 });
});

test("a measurement that outlasts Bash's limit costs no idle turn, and its verdict comes once", async () => {
  const box = project({ metric: { target: 500 } });
  const session = crypto.randomUUID();
  await box.start(session);
  box.write({ [box.costFile()]: `400 ${box.gate.path}\n` });
  const script = function* () {
    expect((yield bash("deeploop try 'Make it 400'", { timeout: 120_000 })).news).toContain("Still measuring");
    setTimeout(box.gate.open, 1000);
    expect((yield "Waiting.").news).toMatch(/#1 keep[\s\S]*The run is over/);
  };
  const env = { BASH_DEFAULT_TIMEOUT_MS: "1000" };
  const claude = await runClaude(box, "go on", script, { env, args: ["--session-id", session] });
  expect(claude.requests).toHaveLength(3);
  expect(statuses(box)).toEqual(["baseline", "keep"]);
});

test("after Esc during a measurement, a question gets its answer and no experiment; the verdict is kept", async () => {
  const box = project();
  const claude = await openClaude(box, function* () {
    yield* begin(box);
    expect((yield* propose(box.costFile(), `800 ${box.gate.path}`)).news).toContain("is paused");
    yield "Paris.";
  });
  const turn = claude.send(GOAL);
  await box.gate.reached();
  claude.interrupt();
  await turn;
  expect((await claude.send("What is the capital of France?")).result).toBe("Paris.");
  expect(await box.status()).toMatchObject({ state: "paused", code: "interrupted" });
  box.gate.open();
  await box.json(["finish"]);
  expect(statuses(box)).toEqual(["baseline", "keep"]);
});

test("text typed during the loop is answered, and the loop goes on", async () => {
  const box = project({ metric: { target: 500 } });
  const claude = await openClaude(box, function* () {
    yield* begin(box);
    yield* propose(box.costFile(), `800 ${box.gate.path}`);
    yield* propose(box.costFile(), 400);
  });
  const turn = claude.send(GOAL);
  await box.gate.reached();
  claude.type("Try smaller numbers");
  setTimeout(box.gate.open, 500);
  await turn;
  await claude.close();
  expect(claude.requests.at(-1).conversation).toContain("Try smaller numbers");
  expect(await box.status()).toMatchObject({ state: "finished", experiments: 2 });
});

test("a rate limit shows in status, counts for nothing, and the session wakes by itself", async () => {
  const box = project({ metric: { target: 500 } });
  let during = null;
  const claude = await openClaude(box, async function* () {
    yield* begin(box);
    expect((yield apiError(429)).news).toContain("carry on");
    during = await box.status();
    yield* propose(box.costFile(), 400);
  });
  await claude.send(GOAL);
  await claude.turn();
  expect(during).toMatchObject({ state: "running", experiments: 0 });
  expect(during.waiting).toEqual({ reason: expect.stringContaining("rate_limit"), since: expect.any(String) });
  expect(await box.status()).toMatchObject({ code: "target", experiments: 1, waiting: null });
});

test("with hooks disabled, start, status and doctor say so", async () => {
  const box = project();
  box.write({ [DRAFT]: box.plan, ".claude/settings.local.json": { disableAllHooks: true } });
  await box.json(["approve", "--plan", DRAFT, "--yes"]);
  const commands = [`start --plan ${DRAFT}`, "status", "doctor"].map((words) => bash(`deeploop ${words}`));
  const [, start, status, doctor] = (await runClaude(box, "start it", commands)).requests;
  expect(start.news).toContain("hooks have not run");
  expect(status.news).toContain("hooks have not run");
  expect(doctor.news).toContain('Remove "disableAllHooks"');
});
