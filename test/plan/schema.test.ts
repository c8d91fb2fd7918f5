import fc from "fast-check";
import { expect, test } from "vitest";
import { DeeploopError } from "../../src/base/errors.ts";
import { parseDocument } from "../../src/plan/document.ts";
import { planSchema } from "../../src/plan/schema.ts";
import { trespass } from "../../src/plan/scope.ts";
import { PLAN } from "../support/run.ts";

const parse = (plan) => parseDocument(planSchema, JSON.stringify(plan), "plan.json", "bad_plan");

test("fills in the defaults", () => {
  const { goal, scope, metric } = PLAN;
  expect(parse({ goal, scope, metric })).toMatchObject({
    convergence: "balanced",
    limits: { experiments: 200, time: 28_800 },
  });
});

test.each([
  [{ gaurds: [] }, 'unknown key "gaurds". Did you mean "guards"?'],
  [{ metric: { ...PLAN.metric, targt: 1 } }, 'metric: unknown key "targt". Did you mean "target"?'],
  [{ limits: { time: "soon" } }, "limits.time: expected a time"],
  [{ goal: undefined }, "goal: is missing"],
  [{ scope: ["src/../../up"] }, "scope[0]: must be a path inside the repository"],
  [{ add: [".git/hooks/pre-commit"] }, "add[0]: must be a path inside the repository"],
  [{ goal: JSON.parse(`${"[".repeat(50)}${"]".repeat(50)}`) }, "nested more than 32 levels"],
])("refuses %j", (change, message) => {
  expect(() => parse({ ...PLAN, ...change })).toThrow(`plan.json: ${message}`);
});

test("any value under any key gives a plan or a clear error", () => {
  const keys = fc.constantFrom(...Object.keys(planSchema.shape));
  fc.assert(
    fc.property(keys, fc.jsonValue(), (key, value) => {
      try {
        expect(parse({ ...PLAN, [key]: value }).metric.name).toBe("value");
      } catch (error) {
        expect(error).toBeInstanceOf(DeeploopError);
        expect(error.message).toContain(key);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("protection beats scope, and dot files are in both", () => {
  const plan = parse({ ...PLAN, scope: ["./src/"], protect: ["src/**/*.test.js"] });
  expect(trespass(plan, ["src/.hidden", "src/a/b.js"])).toBeUndefined();
  expect(trespass(plan, ["src/.a/b.test.js"]).code).toBe("protected");
  expect(trespass(plan, ["src2/a.js"]).code).toBe("scope");
});
