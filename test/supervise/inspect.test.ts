import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeExcerpt } from "../../src/supervise/describe.ts";
import { inspect } from "../../src/supervise/inspect.ts";
import { damaged, misshapen, resultOrRefusal } from "../support/damage.ts";
import { sandbox } from "../support/sandbox.ts";

const STEP = { tool: "read", input: { path: "a" }, output: "no such file", error: true, agent: "x", at: 1, tokens: 9 };
const EVENTS = [
  { type: "assistant", message: { content: [{ type: "tool_use", id: "1", name: "Read", input: { path: "a" } }] } },
  {
    ...{ type: "user", agentId: "x", timestamp: "2026-01-01T00:00:00Z" },
    message: { content: [{ type: "tool_result", tool_use_id: "1", content: [{ text: "no" }], is_error: true }] },
  },
];
const lines = (entries) =>
  [entries]
    .flat()
    .map((entry) => `${JSON.stringify(entry)}\n`)
    .join("");

function inspector() {
  const file = join(sandbox({}).dir, "trace.jsonl");
  return (text, budget) => {
    writeFileSync(file, text);
    return inspect(file, budget);
  };
}

test("a damaged trace or transcript is inspected, or refused with its line", async () => {
  const read = inspector();
  const texts = fc.oneof(
    damaged([lines(STEP), lines(EVENTS)]),
    misshapen(STEP).map(lines),
    misshapen(EVENTS).map(lines),
  );
  const property = fc.asyncProperty(texts, async (text) => {
    const inspection = await resultOrRefusal(() => read(text.repeat(5)), "trace.jsonl, line ");
    for (const { step, excerpt } of inspection?.alarms ?? []) expect(describeExcerpt(excerpt)).toMatch(`${step}  `);
  });
  await fc.assert(property, { seed: 2, numRuns: 1000 });
});

test.each([
  ["seconds", (second) => 1_767_225_600 + second],
  ["seconds in a string", (second) => String(1_767_225_600.5 + second)],
  ["milliseconds", (second) => (1_767_225_600 + second) * 1000],
  ["ISO form", (second) => new Date((1_767_225_600 + second) * 1000).toISOString()],
])("a time budget is kept on times in %s", async (_, at) => {
  const steps = [0, 40, 80].map((second) => ({ tool: "read", input: second, output: second, at: at(second) }));
  expect((await inspector()(lines(steps), { seconds: 60 })).alarms).toMatchObject([{ step: 2, pattern: "budget" }]);
});

test.each([false, "False", "None", "null", "", {}, []].map((error) => [error]))(
  "an error of %j is none",
  async (error) => {
    const steps = [..."abcdefgh"].map((name) => ({ tool: "read", input: name, output: "Done", error }));
    expect((await inspector()(lines(steps))).alarms).toEqual([]);
  },
);

test("a line past either limit is refused", async () => {
  const read = inspector();
  await expect(read(`${lines(STEP)}{"input":${"[".repeat(60_000_000)}`)).rejects.toThrow(
    /line 2: nested more than 100/,
  );
  await expect(read(`${lines(STEP)}${"a".repeat(68_000_000)}`)).rejects.toThrow(/line 2: longer than the limit/);
  expect(await read(lines({ ...STEP, output: `\\"${"[".repeat(200)}` }))).toMatchObject({ steps: 1 });
});
