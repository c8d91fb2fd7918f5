import { expect, test } from "vitest";
import { describeEval, guardSchema, isTimed, isVoted, metricSchema } from "../../src/evals/schema.ts";
import { parseDocument } from "../../src/plan/document.ts";

const parse = (schema, spec) => parseDocument(schema, JSON.stringify(spec), "plan.json", "bad_plan");
const metric = (spec) => parse(metricSchema, { name: "ms", direction: "lower", ...spec });
const guard = (spec) => parse(guardSchema, { name: "check", ...spec });

test("takes times, percentages and words as users write them", () => {
  expect(metric({ command: "b", direction: "Lower", timeout: "2m", min_gain: "1.5%", budget: "1h" })).toEqual({
    ...{ mode: "command", name: "ms", command: "b", direction: "lower" },
    ...{ timeout: 120, min_gain: 0.015, budget: 3600 },
  });
  expect(guard({ mode: "DIFF", measure: "lines", direction: "lower", max_worse: "10 %" }).max_worse).toBe(0.1);
});

test.each([
  [{ command: "b", patern: "x" }, 'Did you mean "pattern"'],
  [{}, "command: is missing"],
  [{ command: "b", direction: undefined }, "direction: is missing"],
  [{ mode: "llm" }, 'mode: expected "command", "tests"'],
  [{ command: "b", pattern: "(" }, "pattern: Invalid regular expression"],
  [{ command: "b", pattern: "x", json_path: "$.x" }, "name one way"],
  [{ command: "b", file: "../out.txt" }, "inside the checkout"],
  [{ command: "b", min_gain: 5 }, 'such as "10%"'],
  [{ mode: "tests", command: "t" }, "junit: is missing"],
  [{ mode: "tests", command: "t", junit: "j", measure: "line_coverage" }, "coverage: is missing"],
  [{ mode: "diff" }, "needs something to count"],
  [{ mode: "diff", measure: "lines", pattern: "x" }, 'cannot be "lines"'],
  [{ mode: "judge", rubric: "r", direction: "higher" }, 'give a "command" or "files"'],
  [{ mode: "user", files: "a" }, 'must be "higher"'],
])("refuses the metric %j", (spec, message) => {
  expect(() => metric(spec)).toThrow(message);
});

test.each([
  [{ command: "t", max_worse: "1%" }, '"max_worse" needs it'],
  [{ command: "t", min: 2, max: 1 }, 'is above "max"'],
  [{ command: "t", pattern: "x" }, "a guard that reads a value needs"],
  [{ mode: "tests", command: "t", junit: "j", direction: "lower" }, "a guard that reads a value needs"],
  [{ mode: "user", files: "a", max: 1 }, "where votes decide"],
])("refuses the guard %j", (spec, message) => {
  expect(() => guard(spec)).toThrow(message);
});

test("tells the user what runs and what leaves the machine", () => {
  const judge = { provider: "anthropic", model: "m" };
  expect(describeEval(guard({ mode: "judge", command: "./answers", files: "a.md", rubric: "r", judge }))).toEqual([
    "./answers",
    "sends its output and a.md to m at https://api.anthropic.com/v1, with the key in $ANTHROPIC_API_KEY",
  ]);
  expect(describeEval(guard({ mode: "diff", rubric: "r" }))).toEqual(["sends the diff to your own `claude`"]);
});

test("knows which evals are voted and which are timed", () => {
  const specs = [
    metric({ command: "b" }),
    metric({ command: "b", wall_time: true }),
    guard({ mode: "diff", rubric: "r" }),
  ];
  expect(specs.map(isTimed)).toEqual([undefined, true, false]);
  expect(specs.map(isVoted)).toEqual([false, false, true]);
});
