import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { advance, beginProgress, extend, read } from "../../src/convergence/optimisation.ts";

/** The readings of a run whose anchor has these values, baseline first, up to and including its stop. */
function readings(bests, { preset = "balanced", direction = "lower", noiseFloor = 0 } = {}) {
  let progress = beginProgress(bests[0], direction);
  const found = [];
  for (let step = 1; step < bests.length && !found.at(-1)?.stop; step++) {
    progress = advance(progress, { step, best: bests[step], noiseFloor });
    found.push({ step, progress, ...read(progress, { preset }) });
  }
  return found;
}
const stopOf = (bests, options) => readings(bests, options).find(({ stop }) => stop)?.step ?? null;
const thenNothing = (bests) => [...bests, ...Array(80).fill(bests.at(-1))];
const steady = (from, factor, every, attempts) =>
  Array.from({ length: attempts }, (_, attempt) => from * factor ** Math.floor(attempt / every));

describe("an optimisation", () => {
  test("with no gain stalls, later the more patient the preset", () => {
    const stops = ["thrifty", "balanced", "thorough", "off"].map((preset) => stopOf(thenNothing([100]), { preset }));
    expect(stops).toEqual([20, 25, 36, null]);
  });

  test("goes from fast converging to a warning to a stall, and names its best step", () => {
    const all = readings(thenNothing([100, 80, 80, 70, 68]));
    expect([...new Set(all.map(({ state }) => state))]).toEqual(["fast converging", "converging", "stalling"]);
    expect(all.filter(({ nearStall }) => nearStall).map(({ step }) => step)).toEqual([18, 19, 20, 21]);
    expect(all.at(-1)).toMatchObject({ step: 22, stop: true, nearStall: false, best: { step: 4, value: 68 } });
    expect(all.at(-1).reason).toMatch(/^No gain in 18 attempts.*6\.3% of the gain so far\.$/);
  });

  test.each([
    ["lower", [10_000, ...steady(100, 0.98, 4, 80)]],
    ["lower", [1000, ...steady(300, 0.99, 6, 80)]],
    ["higher", [0.1, ...steady(0.8, 1.006, 5, 80)]],
    ["higher", [-500, ...steady(-5, 0.97, 8, 80)]],
  ])("goes on through real gains after one huge one (%s is better, case %#)", (direction, bests) => {
    expect(stopOf(bests, { direction })).toBeNull();
    expect(stopOf(thenNothing(bests), { direction })).toBeGreaterThan(bests.length - 1);
  });

  test("goes on while large gains keep coming, however far it has come", () => {
    expect(stopOf(steady(1000, 0.9, 6, 200))).toBeNull();
  });

  test("takes no gain under the noise floor for progress, yet follows the best", () => {
    const creeping = steady(100, 0.999, 1, 60);
    expect(stopOf(creeping)).toBeNull();
    expect(readings(creeping, { noiseFloor: 0.01 }).at(-1)).toMatchObject({ step: 25, stop: true, best: { step: 25 } });
  });

  test("counts what is won again after a revert", () => {
    const reverted = [100, 10, 100, ...steady(99.9, 0.999, 4, 60)];
    expect(stopOf(reverted)).toBeNull();
    expect(readings(reverted)[1].best).toEqual({ step: 2, value: 100 });
  });

  test("has fresh patience and the same best once extended", () => {
    const { progress } = readings(thenNothing([100, 50])).at(-1);
    const reading = read(extend(progress), { preset: "balanced" });
    expect(reading).toMatchObject({ stop: false, nearStall: false, best: { step: 1, value: 50 } });
  });

  test("stops at its target even with the monitor off", () => {
    const reading = read(beginProgress(5, "lower"), { preset: "off", targetMet: true });
    expect(reading).toMatchObject({ state: "target met", stop: true });
  });
});

describe("any optimisation", () => {
  const gain = fc.oneof(fc.constant(0), fc.constant(0), fc.integer({ min: 1, max: 500 }));
  const runs = fc
    .tuple(fc.integer({ min: -1000, max: 5000 }), fc.array(gain, { maxLength: 60 }))
    .map(([start, gains]) => {
      const bests = [start];
      for (const each of gains) bests.push(bests.at(-1) - each);
      return thenNothing(bests);
    });
  const holds = (check) => fc.assert(fc.property(runs, check), { seed: 5, numRuns: 200 });

  test("ends once its gains do, in the order of the presets, and never on a gain", () => {
    holds((bests) => {
      const stops = ["thrifty", "balanced", "thorough"].map((preset) => stopOf(bests, { preset }));
      expect(stops).toEqual(stops.map(Number).sort((a, b) => a - b));
      for (const stop of stops) expect(bests[stop]).toBe(bests[stop - 3]);
    });
  });

  test("stops at the same attempt in any unit and either direction", () => {
    holds((bests) => {
      const mirrored = bests.map((best) => best * -1024);
      expect(stopOf(mirrored, { direction: "higher" })).toBe(stopOf(bests));
    });
  });

  test("has a state that survives JSON", () => {
    holds((bests) => {
      for (const { progress } of readings(bests)) expect(JSON.parse(JSON.stringify(progress))).toEqual(progress);
    });
  });
});
