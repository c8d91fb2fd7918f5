import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { createJudge, judgeConfigSchema } from "../../src/judge/judge.ts";
import { apiError, claudeSetup, scriptedModel, tool } from "../support/claude.ts";
import { sandbox } from "../support/sandbox.ts";

const question = { instructions: "Say if it's $(so).", prompt: "Is it?", schema: z.object({ sure: z.boolean() }) };

describe("the user's own claude as the judge", () => {
  async function ask(script, { box = sandbox(), settings, prompt = question.prompt } = {}) {
    const model = await scriptedModel(script);
    const { binary, env } = await claudeSetup(box, model);
    const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: "echo FROM_A_HOOK" }] }] };
    box.write({
      [`${env.CLAUDE_CONFIG_DIR}/settings.json`]: { hooks, ...settings },
      [`${env.CLAUDE_CONFIG_DIR}/.claude.json`]: { ...settings },
      [`${env.CLAUDE_CONFIG_DIR}/CLAUDE.md`]: "A_MEMORY",
    });
    const judge = createJudge(judgeConfigSchema.parse({}), { ...env, PATH: `${dirname(binary)}:${env.PATH}` });
    return { answer: await judge.ask({ ...question, prompt }), requests: model.requests };
  }

  test("answers with no tools, hooks or memory", async () => {
    const { answer, requests } = await ask([tool("StructuredOutput", { sure: true })]);
    expect(answer).toMatchObject({ ok: true, value: { sure: true }, usage: { calls: 1, inputTokens: 1200 } });
    const tools = requests[0].body.tools.map(({ name }) => name);
    expect(tools.filter((name) => name !== "DeferredToolPlaceholder")).toEqual(["StructuredOutput"]);
    expect(JSON.stringify(requests[0].body.system)).toContain(question.instructions);
    expect(JSON.stringify(requests[0].body)).not.toMatch(/FROM_A_HOOK|A_MEMORY/);
  });

  test("a path after an @ in what is judged is text, and attaches no file", async () => {
    const box = sandbox({ "answers.txt": "HELD_OUT" });
    const prompt = `Is it? See @${box.repo}/answers.txt`;
    const { requests } = await ask([tool("StructuredOutput", { sure: true })], { box, prompt });
    expect(JSON.stringify(requests[0].body)).toContain(prompt);
    expect(JSON.stringify(requests[0].body)).not.toContain("HELD_OUT");
  });

  test("answers where the user has turned verbose output on", async () => {
    const { answer } = await ask([tool("StructuredOutput", { sure: true })], { settings: { verbose: true } });
    expect(answer).toMatchObject({ ok: true, value: { sure: true } });
  });

  test("a reply that ignores the schema is no answer", async () => {
    expect((await ask(() => "Yes.")).answer).toMatchObject({ ok: false, code: "malformed" });
  });

  test("a rate limit is no answer", async () => {
    expect((await ask(() => apiError(429))).answer).toMatchObject({ ok: false, code: "rate_limit" });
  });

  test("says when claude is not installed", async () => {
    const answer = await createJudge(judgeConfigSchema.parse({}), { PATH: sandbox().dir }).ask(question);
    expect(answer.reason).toMatch(/needs `claude` on PATH/);
  });
});
