import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { replay, simulate, syntheticTrace } from "../../benchmarks/verdicts/machine.ts";
import { checkBound } from "../../src/verdict/bound.ts";
import { calibrate } from "../../src/verdict/calibrate.ts";
import { compare } from "../../src/verdict/compare.ts";
import { drive } from "../../src/verdict/drive.ts";
import { estimate } from "../../src/verdict/estimate.ts";
import { noWorse, tolerance } from "../../src/verdict/no-worse.ts";
import { seededRandom } from "../../src/verdict/random.ts";
import { mean } from "../../src/verdict/statistics.ts";
import { compareVotes } from "../../src/verdict/votes.ts";
import { inSecondFolder, jitter, luck, repeat, SLOW, share, world } from "./world.ts";

const SPEEDS = [
  ["fast", 0.1],
  ["slow", SLOW],
];

describe("no worse", () => {
  const check = (run, candidate, margin = tolerance(run.knowledge), anchor = 100) =>
    run.run(noWorse(run.settings, run.knowledge, margin), candidate, anchor);

  test("allows a deterministic metric no loss by default, and exactly the margin given", () => {
    const run = world((level) => level);
    expect([99, 100, 100.001].map((value) => check(run, value).outcome)).toEqual(["yes", "yes", "no"]);
    expect([110, 110.001].map((value) => check(run, value, 0.1).outcome)).toEqual(["yes", "no"]);
  });

  test("measures the anchor's side, which may hold an older commit", () => {
    const verdict = check(
      world((level) => level),
      100,
      0,
      90,
    );
    expect(verdict).toMatchObject({ outcome: "no", anchorValue: 90 });
    expect(verdict.ifDiscarded.value).toBe(100);
  });

  test.each(SPEEDS)("passes an equal candidate on a %s eval, and hardly one at the margin", (_, seconds) => {
    const passes = (loss) =>
      share(200, (seed) => {
        const run = world(jitter(0.01, seed), { seed, seconds });
        return check(run, 100 * (1 + loss * tolerance(run.knowledge))).outcome === "yes";
      });
    expect(passes(0)).toBeGreaterThan(0.7);
    expect(passes(1)).toBeLessThan(0.05);
  });

  test.each(SPEEDS)("takes a wide margin on a %s eval", (_, seconds) => {
    const run = world(jitter(0.01, 1), { seconds });
    expect([105, 115].map((value) => check(run, value, 0.1).outcome)).toEqual(["yes", "no"]);
  });

  test("passes a score that ties on every seed", () => {
    expect(
      check(
        world((level, request) => level + luck(request.seed)),
        100,
      ).outcome,
    ).toBe("yes");
  });
});

describe("the final figure", () => {
  const final = (run, value) => run.run(estimate(run.settings, run.knowledge), value);

  test("is exact for a deterministic metric", () => {
    expect(
      final(
        world((level) => level),
        25,
      ),
    ).toMatchObject({ anchorValue: 100, value: 25, change: 0.75, low: 0.75, high: 0.75 });
  });

  test("is no gain when the score depends only on the seed", () => {
    expect(
      final(
        world((level, request) => level + luck(request.seed)),
        100,
      ).change,
    ).toBe(0);
  });

  test.each(SPEEDS)("covers the true gain of a %s eval despite drift, bursts and a faster folder", (_, seconds) => {
    const trace = syntheticTrace("busy", 0.02, 0.35);
    const figures = repeat(400, (seed) => {
      const machine = replay(trace, seededRandom(seed));
      const measure = (level, request, side) => level * machine.factor() * (inSecondFolder(request, side) ? 0.95 : 1);
      return final(world(measure, { seed, seconds }), 70);
    });
    expect(mean(figures.map(({ low, high }) => Number(low <= 0.3 && 0.3 <= high)))).toBeGreaterThan(0.93);
    expect(mean(figures.map(({ change }) => change))).toBeCloseTo(0.3, 2);
  });

  test("counts the rare gains of a coarse score", () => {
    const measure = (level, { seed }) => Math.round(80 + 5 * luck(seed) + level);
    const gains = repeat(50, (seed) => final(world(measure, { seed, direction: "higher", start: 0 }), 0.3));
    expect(mean(gains.map(({ value, anchorValue }) => value - anchorValue))).toBeCloseTo(0.3, 1);
  });

  test("stays within the budget", () => {
    expect(final(world(jitter(0.02, 1), { seconds: SLOW, budget: 4 * SLOW }), 70)).toMatchObject({
      measurements: 4,
    });
  });
});

describe("a fixed bound", () => {
  const check = (run, value) => run.run(checkBound(run.settings, run.knowledge, 50), value);

  test("is met by a deterministic value that is on it", () => {
    const run = world((level) => level);
    expect([49, 50, 51].map((value) => check(run, value).outcome)).toEqual(["yes", "yes", "no"]);
  });

  test.each(SPEEDS)("is confirmed on a %s eval in both checkouts, and not by a lucky value", (_, seconds) => {
    const run = (seed) => world(jitter(0.02, seed), { seed, seconds, start: 55 });
    const { outcome, requests } = check(run(1), 45);
    expect(outcome).toBe("yes");
    expect(new Set(requests.flatMap((request) => request.sides))).toEqual(new Set(["candidate"]));
    expect(new Set(requests.map((request) => request.swapped)).size).toBe(2);
    expect(share(300, (seed) => check(run(seed), 50.1).outcome === "yes")).toBeLessThan(0.03);
    expect(check(run(1), 55).outcome).toBe("no");
  });
});

describe("votes", () => {
  const poll = (goal, wins, ties, seed = 1) =>
    simulate(compareVotes({ direction: "higher", seed }, goal), 5, (side, request) => {
      const draw = seededRandom(request.seed)();
      const vote = draw < wins ? 1 : draw < wins + ties ? 0.5 : 0;
      return side === "candidate" ? vote : 1 - vote;
    });

  test.each([
    ["better", 1, 0, "yes", 1, 7],
    ["better", 0, 0, "no", -1, 2],
    ["better", 0, 1, "no", 0, 5],
    ["no-worse", 0, 1, "yes", 0, 5],
    ["no-worse", 0, 0, "no", -1, 3],
  ])("%s, with wins %s and ties %s, is %s", (goal, wins, ties, outcome, change, votes) => {
    expect(poll(goal, wins, ties)).toMatchObject({ outcome, change, measurements: 2 * votes });
  });

  test("are rarely won by a coin, and mostly by a clear favourite", () => {
    expect(share(1000, (seed) => poll("better", 0.5, 0, seed).outcome === "yes")).toBeLessThan(0.025);
    expect(share(200, (seed) => poll("better", 0.8, 0.1, seed).outcome === "yes")).toBeGreaterThan(0.8);
  });
});

test("every procedure ends with finite figures, whatever finite values it is given", () => {
  const value = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: -2, max: 2 }));
  const options = fc.record({
    direction: fc.constantFrom("lower", "higher"),
    seed: fc.integer(),
    minGain: fc.constantFrom(undefined, 0.05),
    budget: fc.constantFrom(undefined, 1, 60),
    pairsOnly: fc.boolean(),
  });
  const numbers = (data) =>
    data && typeof data === "object" ? Object.values(data).flatMap(numbers) : typeof data === "number" ? [data] : [];
  fc.assert(
    fc.property(
      fc.array(value, { minLength: 1, maxLength: 9 }),
      options,
      fc.constantFrom(0, 1, SLOW),
      (values, settings, seconds) => {
        let calls = 0;
        const run = (procedure) => simulate(procedure, seconds, () => values[calls++ % values.length]);
        const knowledge = run(calibrate(settings));
        const first = run(compare(settings, knowledge));
        const later = [compare, estimate, (...given) => noWorse(...given, 0.1), (...given) => checkBound(...given, 1)];
        const results = [knowledge, first, ...later.map((procedure) => run(procedure(settings, first.ifKept)))];
        expect(numbers(results).filter((number) => !Number.isFinite(number))).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("a driver passes on each request, and the error of a failed measurement", async () => {
  const settings = { direction: "lower", seed: 1 };
  const measure = async (request) => request.sides.map(() => ({ value: 7, seconds: 1 }));
  expect(await drive(calibrate(settings), measure)).toMatchObject({ deterministic: true, value: 7 });
  await expect(drive(calibrate(settings), () => Promise.reject(new Error("crashed")))).rejects.toThrow("crashed");
});
