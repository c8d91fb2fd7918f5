import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SHAPES, trajectory } from "../../benchmarks/convergence/trajectories.ts";
import { createMonitor } from "../../src/convergence/index.ts";

function watch(values, options) {
  const monitor = createMonitor(options);
  const readings = [];
  for (const [step, value] of values.entries()) {
    if (monitor.shouldContinue()) readings.push(monitor.observe(value, `attempt ${step}`));
  }
  return { monitor, readings, last: readings.at(-1) };
}

describe("a verify-revise loop", () => {
  test.each([
    [[10, 4], "fast converging", null],
    [[10, 9], "converging", null],
    [[10, 6, 6, 6, 6], "stalling", null],
    [[10, 6, 6, 6, 6, 6], "stalling", "stall"],
    [[10, 6, 6, 6, 6, 2, 0], "target met", "target"],
    [[5, 7, 5, 7, 5], "oscillating", "oscillation"],
    [[5, 7, 9], "diverging", "divergence"],
    [[20, 5, 7, 9], "diverging", null],
    [[20, 5, 7, 9, 11], "diverging", "divergence"],
    [[5, 40, 30, 20, 12, 8, 6], "converging", null],
    [[1, 0.5, 0.4999, 0.4998, 0.4997, 0.4996], "stalling", "stall"],
    [[0], "target met", "target"],
  ])("%j reads as %s, with the stop code %s", (values, state, code) => {
    expect(watch(values).last).toMatchObject({ step: values.length - 1, state, code, stop: code !== null });
  });

  test.each(["falling", "plateau, then falling", "flat", "noisy, flat", "oscillating", "rising"])(
    "ends for the right reason on seeded trajectories: %s",
    (shape) => {
      for (let seed = 0; seed < 200; seed++) {
        expect(SHAPES[shape].endings).toContain(watch(trajectory(shape, seed)).last.code);
      }
    },
  );

  test("follows a noisy fall nearly to its end", () => {
    const left = Array.from({ length: 200 }, (_, seed) => watch(trajectory("noisy, falling", seed)).last.best.value);
    expect(left.filter((errors) => errors <= 2).length).toBeGreaterThan(180);
  });

  test("gives back the earliest best attempt, not the last", () => {
    expect(watch([9, 3, 3, 8, 12]).monitor.best()).toEqual({ step: 1, value: 3, attempt: "attempt 1" });
  });

  test("takes a target, a direction, a patience and a cap", () => {
    expect(watch([0.2, 0.7, 0.95], { direction: "higher", target: 0.9 }).last.code).toBe("target");
    expect(watch([1, 0, -1], { target: null }).last).toMatchObject({ step: 2, stop: false });
    expect(watch([5, 5, 5], { patience: 1 }).last).toMatchObject({ step: 1, code: "stall" });
    expect(watch([9, 8, 7, 6], { maxSteps: 2 }).last).toMatchObject({ step: 2, state: "converging", code: "limit" });
    expect(watch([9, 8, 0], { maxSteps: 2 }).last.code).toBe("target");
    expect(watch(Array(50).fill(3), { preset: "off" }).last).toMatchObject({ state: "stalling", stop: false });
  });
});

test("an optimisation outlasts the failed attempts that end a verify-revise loop", () => {
  const values = [100, 120, 130, 140, 105, 110, 90, ...Array(40).fill(95)];
  expect(watch(values).last).toMatchObject({ step: 2, code: "divergence" });
  const { last, monitor } = watch(values, { kind: "optimisation" });
  expect(last).toMatchObject({ step: 25, code: "stall" });
  expect(monitor.best().attempt).toBe("attempt 6");
});

test("any loop keeps its true best, and goes on after a clear gain", () => {
  const values = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1, maxLength: 40 });
  const check = (errors, kind) => {
    const { monitor, readings, last } = watch(errors, { kind });
    const seen = errors.slice(0, readings.length);
    expect(monitor.best().attempt).toBe(`attempt ${seen.indexOf(Math.min(...seen))}`);
    expect(last.stop && last.best.step === last.step).toBe(false);
  };
  fc.assert(fc.property(values, fc.constantFrom("verify-revise", "optimisation"), check), { seed: 5, numRuns: 300 });
});

test("a bad value or option is refused by name, and leaves the monitor as it was", () => {
  const { monitor } = watch([5]);
  for (const value of [Number.NaN, Infinity, "3", undefined]) expect(() => monitor.observe(value)).toThrow(/finite/);
  expect(monitor.observe(4).step).toBe(1);
  expect(() => createMonitor().best()).toThrow(/observe first/);
  expect(() => createMonitor({ maxStep: 3 })).toThrow(/Unknown option "maxStep"/);
  expect(() => createMonitor({ direction: "down" })).toThrow(/"lower" or "higher", but got "down"/);
  expect(() => createMonitor({ kind: "optimisation", patience: 3 })).toThrow(/verify-revise/);
});

test("a count that falls by one is progress, however large it is", () => {
  const monitor = createMonitor({ preset: "thrifty" });
  const readings = [5000, 4999, 4998, 4997].map((value) => monitor.observe(value));
  expect(readings.at(-1)).toMatchObject({ state: "converging", stop: false });
});
