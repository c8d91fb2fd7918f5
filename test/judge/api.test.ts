import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { createJudge, describeJudge, judgeConfigSchema } from "../../src/judge/judge.ts";
import { scriptedJudge } from "../support/judge.ts";

const KEY = "made-up-key-1234";
const question = { instructions: "Say if it's $(so).", prompt: "Is it?", schema: z.object({ sure: z.boolean() }) };

describe.each(["anthropic", "openai-compatible"])("a judge at an %s endpoint", (provider) => {
  async function ask(script, { env = { JUDGE_KEY: KEY }, ...more } = {}) {
    const { config, requests } = await scriptedJudge(script);
    const judge = createJudge(judgeConfigSchema.parse({ ...config, provider, api_key_env: "JUDGE_KEY", ...more }), env);
    return { answer: await judge.ask(question), requests };
  }

  test("gives a validated value and counts its tokens", async () => {
    const { answer, requests } = await ask(() => ({ sure: true }));
    expect(answer).toEqual({
      ok: true,
      value: { sure: true },
      usage: { calls: 1, inputTokens: 100, outputTokens: 10 },
    });
    expect(requests).toMatchObject([{ instructions: question.instructions, prompt: "Is it?" }]);
    expect(JSON.stringify(requests[0].headers)).toContain(KEY);
  });

  test.each([
    ["rate_limit", { status: 429 }],
    ["outage", { status: 503 }],
    ["unavailable", { status: 404 }],
    ["malformed", "Yes, I think so"],
    ["malformed", { sure: "very" }],
  ])("reports %s for %j, after one call", async (code, reply) => {
    const { answer, requests } = await ask(() => reply);
    expect(answer).toMatchObject({ ok: false, code, usage: { calls: 1 } });
    expect(requests).toHaveLength(1);
  });

  test("gives up on time", async () => {
    expect((await ask(() => new Promise(() => {}), { timeout: 0.2 })).answer.code).toBe("timeout");
  });

  test("keeps a key that the server quotes out of the reason", async () => {
    const { answer } = await ask(() => ({ status: 401, message: `Wrong key ${KEY}` }));
    expect(answer.reason).toMatch(/Wrong key \[key\]$/);
  });

  test("names a missing key and makes no call", async () => {
    const { answer, requests } = await ask(() => ({ sure: true }), { env: {} });
    expect([answer.reason, requests]).toEqual(["needs its key in $JUDGE_KEY, which is not set", []]);
  });
});

test.each([
  ["eos", true],
  [null, true],
  ["length", false],
])("a reply that ends for the reason %s counts: %s", async (finish_reason, ok) => {
  const { config } = await scriptedJudge(() => ({ sure: true }), { finish_reason });
  expect(await createJudge(judgeConfigSchema.parse(config), {}).ask(question)).toMatchObject({ ok });
});

test("the SDK's warnings are not printed, and its global switch is left to the caller", async () => {
  const info = vi.spyOn(console, "info");
  onTestFinished(() => info.mockRestore());
  const { config } = await scriptedJudge(() => ({ sure: true }));
  const settings = judgeConfigSchema.parse({ ...config, provider: "anthropic", model: "claude-3-haiku-20240307" });
  expect(await createJudge(settings, { ANTHROPIC_API_KEY: KEY }).ask(question)).toMatchObject({ ok: true });
  expect([info.mock.calls, globalThis.AI_SDK_LOG_WARNINGS]).toEqual([[], undefined]);
});

test("an OpenAI-compatible endpoint gets no key that the plan did not name", async () => {
  const { config, requests } = await scriptedJudge(() => ({ sure: true }));
  await createJudge(judgeConfigSchema.parse(config), { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY }).ask(question);
  expect(JSON.stringify(requests[0].headers)).not.toContain(KEY);
  expect(describeJudge(judgeConfigSchema.parse(config))).toBe(`scripted at ${config.base_url}, with no key`);
});

test.each([
  [{ provider: "anthropic" }, /needs one/],
  [{ provider: "OpenAI-Compatible", model: "m" }, /Ollama/],
  [{ provider: "anthropic", model: "m", base_url: "https://me:secret@example.com" }, /no user name/],
  [{ provider: "anthropic", model: "m", base_url: "nowhere" }, /URL/],
  [{ provider: "anthropic", model: "m", api_key_env: "sk-123" }, /never the key/],
  [{ base_url: "https://example.com" }, /provider/],
])("refuses the settings %j", (config, message) => {
  expect(judgeConfigSchema.safeParse(config).error.message).toMatch(message);
});
