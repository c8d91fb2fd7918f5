import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import * as z from "zod";
import { aiSdk, Supervisor } from "../../src/supervise/index.ts";

const usage = { inputTokens: { total: 90 }, outputTokens: { total: 10 } };
const readFile = tool({
  inputSchema: z.object({ path: z.string() }),
  execute: async ({ path }) => {
    if (path === "package.json") throw new Error("ENOENT: package.json");
    return `contents of ${path}`;
  },
});

/** `choose` gives the next path to read, from the prompt as text; with none, the model is done. */
async function run(supervisor, choose) {
  let calls = 0;
  const model = new MockLanguageModelV3({
    doGenerate: async ({ prompt }) => {
      const path = choose(JSON.stringify(prompt));
      const toolCall = {
        type: "tool-call",
        toolCallId: `c${calls++}`,
        toolName: "readFile",
        input: JSON.stringify({ path }),
      };
      const finishReason = { unified: path ? "tool-calls" : "stop" };
      return { content: [path ? toolCall : { type: "text", text: "Done" }], finishReason, usage, warnings: [] };
    },
  });
  const { stopWhen, prepareStep } = aiSdk(supervisor);
  const result = await generateText({
    model,
    prompt: "Go",
    tools: { readFile },
    prepareStep,
    stopWhen: [stopWhen, stepCountIs(30)],
  });
  return { result, lastPrompt: model.doGenerateCalls.at(-1).prompt };
}

test("a correction reaches the model, and stays where it was given", async () => {
  const supervisor = new Supervisor();
  const { result, lastPrompt } = await run(supervisor, (prompt) => {
    if (!prompt.includes("Loop breaker:")) return "package.json";
    return ["a.py", "b.py"].find((path) => !prompt.includes(`contents of ${path}`));
  });
  expect([result.text, result.steps.length, supervisor.stopped]).toEqual(["Done", 7, undefined]);
  expect(lastPrompt.flatMap(({ role }, index) => (role === "user" ? index : []))).toEqual([0, 9]);
});

test("a model that goes on looping is stopped", async () => {
  const supervisor = new Supervisor();
  const { result } = await run(supervisor, () => "package.json");
  expect(result.steps).toHaveLength(10);
  expect(supervisor.stopped).toMatch(/went on looping/);
});

test("the SDK's token counts are charged to the budget", async () => {
  const { result } = await run(new Supervisor({ budget: { tokens: 500 } }), (prompt) => `f${prompt.length}.py`);
  expect(result.steps).toHaveLength(5);
});
