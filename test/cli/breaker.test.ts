import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { missing, read, times } from "../breaker/steps.ts";
import { scriptedJudge } from "../support/judge.ts";
import { sandbox } from "../support/sandbox.ts";

const jsonl = (values, end = "\n") => values.map((value) => JSON.stringify(value)).join(end) + end;

describe("inspect", () => {
  const trace = [read("a.ts", "one\u2028two"), ...times(7, () => missing("package.json"))];

  test("lists every alarm of a trace, however the file was saved", async () => {
    const box = sandbox({
      "clean.jsonl": jsonl(trace),
      "saved.jsonl": `\uFEFF${jsonl(trace, "\r\n\r\n").replaceAll('"tool"', '"Tool"')}`,
    });
    const clean = await box.json(["breaker", "inspect", "clean.jsonl"]);
    expect(clean).toMatchObject({
      steps: 8,
      alarms: [{ step: 4, pattern: "repeat", steps: [1, 2, 3, 4] }, { step: 7 }],
    });
    expect(await box.json(["breaker", "inspect", "saved.jsonl"])).toEqual(clean);
  });

  test.each([
    [`${jsonl(trace)}{"tool": "Re`, /line 9: not a JSON object/],
    ['{"name": "Read"}', /line 1: "tool"/],
  ])("names the line that is not a step", async (text, message) => {
    const { error } = await sandbox({ "t.jsonl": text }).json(["breaker", "inspect", "t.jsonl"]);
    expect(error).toEqual({ code: "bad_trace", message: expect.stringMatching(message) });
  });
});

describe("demo", () => {
  test.each([
    ["wrong-manifest", "repeat", /httpx/],
    ["wrong-config", "same-failure", /8417/],
    ["ping-pong", "ping-pong", /^PASS/],
  ])("%s loops, is corrected and finishes", async (name, pattern, answer) => {
    expect(await sandbox().json(["breaker", "demo", name])).toMatchObject({
      scripted: true,
      outcome: "finished",
      message: expect.stringMatching(answer),
      incidents: [{ alarm: { pattern }, outcome: "corrected" }],
    });
  });

  test("the scripted model says what it is, and never recovers without a correction", async () => {
    const { stdout } = await sandbox().cli([
      "breaker",
      "demo",
      "wrong-manifest",
      "--mode",
      "flag",
      "--answer",
      "continue",
    ]);
    expect(stdout).toMatch(/a scripted one stands in[\s\S]*The agent gave up/);
  });

  test("a paused demo is answered from another terminal", async () => {
    const box = sandbox();
    const demo = box.json(["breaker", "demo", "wrong-config", "--mode", "flag"]);
    while ((await box.json(["breaker", "status"])).questions.length === 0) await sleep(200);
    await box.json(["breaker", "answer", "prompt", "Try config.json"]);
    expect(await demo).toMatchObject({ outcome: "finished", incidents: [{ message: "Try config.json" }] });
  });

  test("a configured model works on the user's task, in a copy that it cannot leave", async () => {
    const box = sandbox({ "notes.md": "mine", ".gitignore": ".env\n" });
    box.write({ ".env": "SECRET=1" });
    const moves = [["list_files"], ["write_file", "notes.md"], ["write_file", join(box.repo, "new.md")], ["finish"]];
    const { config, requests } = await scriptedJudge(({ prompt }) => {
      const [tool, path = null] = moves[JSON.parse(prompt).history.length];
      return { tool, path, text: "theirs" };
    });
    const model = ["--provider", config.provider, "--model", config.model, "--base-url", config.base_url];
    const result = await box.json(["breaker", "demo", "wrong-config", "--repo", ".", "--task", "Tidy up", ...model], {
      env: { TMPDIR: box.dir },
    });
    expect(result).toMatchObject({ scripted: false, outcome: "finished" });
    expect(JSON.parse(requests.at(-1).prompt)).toMatchObject({
      task: "Tidy up",
      history: [
        { output: ".gitignore\nnotes.md" },
        { error: false },
        { output: expect.stringMatching(/outside the project/) },
      ],
    });
    expect([box.read("notes.md"), box.read(join(result.workspace, "notes.md"))]).toEqual(["mine", "theirs"]);
    expect(existsSync(join(box.repo, "new.md"))).toBe(false);
  });
});

test("inside Claude Code, the model can arm the breaker but not weaken it", async () => {
  const box = sandbox();
  const env = { CLAUDE_CODE_SESSION_ID: "s1" };
  expect(await box.json(["breaker", "on"], { env })).toMatchObject({ session_id: "s1", mode: "auto" });
  for (const args of [["off"], ["on"], ["allowlist", "--add", "Bash"]]) {
    expect((await box.json(["breaker", ...args], { env })).error.code).toBe("no_consent");
  }
  await box.json(["breaker", "off", "--session", "s1"]);
  expect(existsSync(join(box.env.DEEPLOOP_HOME, "sessions/s1"))).toBe(false);
});
