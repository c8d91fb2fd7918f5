import fc from "fast-check";
import { expect, test } from "vitest";
import { Breaker } from "../../src/breaker/breaker.ts";
import { alarmsOf, bash, call, read, times } from "./steps.ts";

const same = (count) => times(count, () => read("a.ts"));

test("an alarm names its steps, and the breaker re-arms", () => {
  const alarms = alarmsOf([read("b.ts"), ...same(10)]);
  expect(alarms[0]).toEqual({
    step: 4,
    steps: [1, 2, 3, 4],
    pattern: "repeat",
    tool: "Read",
    tools: ["Read"],
    streak: 1,
    message: "The same Read call gave the same result 4 times.",
  });
  expect(alarms.map(({ step, streak }) => [step, streak])).toEqual([
    [4, 1],
    [7, 2],
    [10, 3],
  ]);
});

test("a loop after real progress starts a new streak", () => {
  const steps = [...same(4), ...times(12, (i) => read(`f${i}.ts`)), ...same(4)];
  expect(alarmsOf(steps).map(({ streak }) => streak)).toEqual([1, 1]);
});

test("one agent's progress does not hide another's loop", () => {
  const steps = times(4, (i) => [
    { ...read(`f${i}.ts`), agent: "busy" },
    { ...read("a.ts"), agent: "stuck" },
  ]);
  expect(alarmsOf(steps)).toMatchObject([{ agent: "stuck", steps: [1, 3, 5, 7] }]);
});

test("an allowed tool may repeat, and other tools may not", () => {
  const alarms = alarmsOf([...same(50), ...times(4, () => bash("ls", "a.ts"))], { allow: ["Read"] });
  expect(alarms).toMatchObject([{ tool: "Bash", steps: [50, 51, 52, 53] }]);
});

test.each([
  [{ steps: 10 }, [9, 19]],
  [{ tokens: 800 }, [7, 15]],
  [{ cost: 3 }, [11]],
  [{ seconds: 90 }, [9, 18]],
])("the budget %o alarms each time it is spent", (budget, expected) => {
  const steps = times(20, (i) => ({ ...read(`f${i}.ts`), tokens: 100, cost: 0.25, at: 5e6 + i * 10_000 }));
  expect(alarmsOf(steps, { budget }).map(({ step, pattern }) => [step, pattern])).toEqual(
    expected.map((step) => [step, "budget"]),
  );
});

test("a budget that could never alarm is refused", () => {
  expect(() => new Breaker({ budget: { token: 5 } })).toThrow(/Unknown budget "token"/);
  expect(() => new Breaker({ budget: { steps: Number.NaN } })).toThrow(/above 0/);
});

test("memory stays bounded, whatever the steps hold", () => {
  const breaker = new Breaker();
  const circular = { bytes: new Uint8Array(1e6), big: 10n };
  circular.self = circular;
  breaker.observe(call("x", circular, "9".repeat(1e7)));
  for (let i = 0; i < 3000; i++) {
    breaker.observe({ ...read(`f${i}.ts`, times(20, (line) => `line ${i} ${line}`).join("\n")), agent: `a${i}` });
  }
  expect(JSON.stringify(breaker.snapshot()).length).toBeLessThan(100_000);
});

test("a breaker restored from JSON at every step raises the same alarms", () => {
  const step = fc.record({
    tool: fc.constantFrom("Read", "Edit", "Task"),
    input: fc.constantFrom(
      { path: "a.ts" },
      { path: "a.ts", old: "x", new: "y" },
      { path: "a.ts", old: "y", new: "x" },
    ),
    output: fc.constantFrom("Done", "Error: no", "first line\nsecond line\nthird line"),
    agent: fc.constantFrom(undefined, "b"),
  });
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 120 }), (steps) => {
    let saved = JSON.stringify(new Breaker().snapshot());
    const restored = steps.flatMap((one) => {
      const breaker = new Breaker({}, JSON.parse(saved));
      const alarm = breaker.observe(one);
      saved = JSON.stringify(breaker.snapshot());
      return alarm ?? [];
    });
    expect(restored).toEqual(alarmsOf(steps));
  });
  fc.assert(property, { seed: 6, numRuns: 30 });
});

test("any step at all, repeated, raises an alarm", () => {
  const step = fc.record({ tool: fc.string(), input: fc.anything(), output: fc.anything(), error: fc.boolean() });
  fc.assert(
    fc.property(step, (one) => alarmsOf(times(45, () => one)).length > 0),
    { seed: 6, numRuns: 100 },
  );
});
