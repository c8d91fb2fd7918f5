import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { replay, syntheticTrace } from "../../benchmarks/verdicts/machine.ts";
import { keepRisk } from "../../src/verdict/claim.ts";
import { seededRandom } from "../../src/verdict/random.ts";
import { mean, median } from "../../src/verdict/statistics.ts";
import { inSecondFolder, jitter, luck, repeat, SLOW, share, world } from "./world.ts";

const busy = syntheticTrace("busy", 0.02, 0.35);
const keeps = (verdicts) => verdicts.filter((verdict) => verdict.outcome === "yes");
const trades = ({ requests }) =>
  requests.filter((request, index) => request.swapped !== (requests[index - 1]?.swapped ?? false)).length;

describe("a deterministic metric", () => {
  test.each([100, 101])("costs one measurement when the candidate gives %s", (value) => {
    expect(world((level) => level).offer(value)).toMatchObject({ outcome: "no", value, measurements: 1 });
  });

  test("confirms a gain with one swapped pair on a fresh seed", () => {
    const { requests, ...verdict } = world((level) => level).offer(99);
    expect(verdict).toMatchObject({ outcome: "yes", change: 0.01, low: 0.01, high: 0.01, measurements: 3 });
    expect(verdict.ifKept).toMatchObject({ deterministic: true, value: 99 });
    expect(requests.map((request) => request.swapped)).toEqual([false, true]);
    expect(requests[0].seed).not.toBe(requests[1].seed);
  });

  test.each([
    ["lower", 0, -3, 1],
    ["lower", 4, 0, 1],
    ["higher", -10, -5, 0.5],
    ["higher", 1e-300, 2e-300, 1],
    ["lower", 2 ** 52, 2 ** 52 - 1, 2 ** -52],
  ])("keeps a move to the %s side from %s to %s", (direction, start, value, change) => {
    expect(world((level) => level, { direction, start }).offer(value)).toMatchObject({ outcome: "yes", change });
  });

  test("keeps exactly the minimum gain, and nothing less", () => {
    const outcome = (value) => world((level) => level, { minGain: 0.07 }).offer(value).outcome;
    expect([93, 93.01].map(outcome)).toEqual(["yes", "no"]);
  });

  test("is found out when a coarse timer ticks over", () => {
    let calls = 0;
    const verdict = world((level) => (++calls === 7 ? level - 10 : level)).offer(100);
    expect(verdict.outcome).toBe("no");
    expect(verdict.ifDiscarded.deterministic).toBe(false);
  });

  test("does not reward a candidate for bringing in randomness", () => {
    const verdicts = repeat(100, (seed) =>
      world((level, request) => (level === 100 ? 100 : 100 + luck(request.seed)), { seed }).offer(0),
    );
    expect(keeps(verdicts).length).toBeLessThanOrEqual(3);
    for (const verdict of verdicts.filter((one) => one.measurements > 1))
      expect(verdict.ifKept.deterministic).toBe(false);
  });

  test("notices in time that the anchor's value has moved", () => {
    let speed = 1;
    const run = world((level) => level * speed);
    speed = 1.5;
    expect(keeps(repeat(11, () => run.offer(92)))).toHaveLength(1);
  });
});

describe("a noisy metric", () => {
  test("keeps fewer no-ops than the stated one in a hundred, under drift and bursts", () => {
    const verdicts = repeat(40, (seed) => {
      const machine = replay(busy, seededRandom(seed));
      const run = world((level) => level * machine.factor(), { seed });
      return repeat(50, () => run.offer(100));
    }).flat();
    expect(keeps(verdicts).length).toBeLessThan(20);
    expect(verdicts.filter((verdict) => verdict.outcome === "no").length).toBeGreaterThan(1800);
  });

  test("spends less than one false keep over a run of any length", () => {
    expect(repeat(100_000, (count) => keepRisk(count - 1)).reduce((sum, risk) => sum + risk)).toBeLessThan(1);
    const run = world(jitter(0.02, 1));
    repeat(3, () => run.offer(110));
    expect(run.knowledge.comparisons).toBe(3);
  });

  test("drops a clear loser after three pairs, and keeps a clear winner after nine with one trade", () => {
    const run = world(jitter(0.01, 1));
    expect(run.offer(120)).toMatchObject({ outcome: "no", measurements: 6 });
    const win = run.offer(30);
    expect(win.outcome).toBe("yes");
    expect(win.measurements).toBeLessThanOrEqual(18);
    expect(win.change).toBeCloseTo(0.7, 1);
    expect(trades(win)).toBe(1);
  });

  test("orders each pair by a coin, on a seed of its own", () => {
    const run = world(jitter(0.02, 1));
    const requests = repeat(30, () => run.offer(100).requests).flat();
    expect(mean(requests.map((request) => Number(request.sides[0] === "anchor")))).toBeCloseTo(0.5, 0.7);
    expect(new Set(requests.map((request) => request.seed)).size).toBe(requests.length);
  });

  test.each([
    [0.001, 0.98],
    [0.001, 1.02],
    [0.02, 0.98],
    [0.02, 1.01],
  ])("with noise of %s keeps hardly a no-op when one checkout takes %s times as long", (noise, factor) => {
    const noisy = jitter(noise, 1);
    const run = () => world((level, request, side) => noisy(level) * (inSecondFolder(request, side) ? factor : 1));
    const runs = repeat(10, run);
    expect(keeps(runs.flatMap((one) => repeat(50, () => one.offer(100)))).length).toBeLessThanOrEqual(5);
  });

  test("reports a keep without its folder's bias", () => {
    const noisy = jitter(0.002, 1);
    const verdict = world((level, request, side) => noisy(level) * (inSecondFolder(request, side) ? 0.98 : 1)).offer(
      90,
    );
    expect(verdict.outcome).toBe("yes");
    expect(verdict.change).toBeCloseTo(0.1, 2);
  });

  test("keeps a gain only if it clears the minimum", () => {
    const run = world(jitter(0.005, 1), { minGain: 0.05 });
    expect(run.offer(97).outcome).toBe("no");
    expect(run.offer(92).outcome).toBe("yes");
  });

  test("is inconclusive when the budget ends a promising comparison", () => {
    const verdicts = repeat(50, (seed) => world(jitter(0.05, seed), { seed, seconds: 1, budget: 40 }).offer(97));
    expect(Math.max(...verdicts.map((verdict) => verdict.measurements))).toBe(40);
    expect(verdicts.filter((verdict) => verdict.reason.includes("time budget")).length).toBeGreaterThan(15);
  });

  test("keeps an accuracy that gains on some seeds and ties on the rest", () => {
    const measure = (level, { seed }) => Math.round(80 + 5 * luck(seed) + level);
    const verdicts = repeat(40, (seed) => world(measure, { seed, direction: "higher", start: 0 }).offer(0.5));
    expect(keeps(verdicts).length).toBeGreaterThan(34);
  });
});

describe("a slow eval", () => {
  const settled = (seed, more) => {
    const run = world(jitter(0.02, seed), { seed, seconds: SLOW, ...more });
    repeat(8, () => run.offer(run.level));
    return run;
  };

  test("measures a loser once, and a clear winner in both checkouts beside a fresh anchor", () => {
    const run = settled(1);
    expect(run.offer(103)).toMatchObject({ outcome: "no", measurements: 1 });
    const win = run.offer(80);
    expect(win).toMatchObject({ outcome: "yes", measurements: 3 });
    expect(win.requests.map((request) => request.swapped)).toEqual([false, true]);
  });

  test("learns the noise", () => {
    const learned = repeat(50, (seed) => settled(seed).knowledge.noise.deviation);
    expect(median(learned)).toBeCloseTo(2, 0);
  });

  test("remembers none of the lucky values that won a narrow keep", () => {
    const errors = repeat(300, (seed) => {
      const run = settled(seed);
      if (run.offer(0.98 * run.level).outcome !== "yes") return [];
      run.offer(200);
      return [run.knowledge.remembered.mean - run.level];
    }).flat();
    expect(errors.length).toBeGreaterThan(50);
    expect(Math.abs(mean(errors))).toBeLessThan(0.45);
  });

  test("stays within the budget", () => {
    const counts = repeat(50, (seed) => settled(seed, { budget: 5 * SLOW }).offer(98).measurements);
    expect(Math.max(...counts)).toBe(5);
  });

  test("goes back to reusing the anchor when a shared seed cancels nothing", () => {
    const run = world((level, { seed }) => level + 2 * luck(seed, level), { seconds: SLOW });
    expect(run.knowledge.seeded).toBe(true);
    repeat(6, (step) => run.offer(110 + step));
    expect(Math.min(...repeat(3, () => run.offer(120).measurements))).toBe(1);
  });
});

describe.each([
  ["fast", 0.1],
  ["slow", SLOW],
])("a %s eval", (_, seconds) => {
  test("gains nothing from a lucky seed, and soon says so", () => {
    const run = world((level, request) => level + 5 * luck(request.seed), { seconds });
    for (const verdict of repeat(20, () => run.offer(100))) {
      expect(verdict).toMatchObject({ outcome: "no", change: 0 });
      expect(verdict.measurements).toBeLessThanOrEqual(10);
    }
  });

  test("keeps a gain that is small beside the spread between seeds", () => {
    const measure = (level, { seed }) => level + 5 * luck(seed) + 0.2 * luck(seed, level);
    expect(share(40, (seed) => world(measure, { seed, seconds }).offer(99).outcome === "yes")).toBeGreaterThan(0.85);
  });

  test.each([0.7, 0.93, 1.3])("is not fooled when the machine comes to take %s times as long", (factor) => {
    const trials = repeat(60, (seed) => {
      let speed = 1;
      const noisy = jitter(0.01, seed);
      const run = world((level) => noisy(level) * speed, { seed, seconds });
      repeat(3, () => run.offer(100));
      speed = factor;
      return { noOp: run.offer(100), gain: run.offer(92) };
    });
    expect(keeps(trials.map((trial) => trial.noOp)).length).toBeLessThanOrEqual(2);
    expect(keeps(trials.map((trial) => trial.gain)).length).toBeGreaterThanOrEqual(57);
  });

  test("uses only pairs when each request may go to another machine", () => {
    const trials = repeat(60, (seed) => {
      const noisy = jitter(0.01, seed);
      const run = world((level, request) => noisy(level) * (1 + (request.seed % 3) / 4), {
        seed,
        seconds,
        pairsOnly: true,
      });
      return { noOp: run.offer(100), gain: run.offer(90) };
    });
    for (const { noOp, gain } of trials) {
      expect([...noOp.requests, ...gain.requests].every((request) => request.sides.length === 2)).toBe(true);
    }
    expect(keeps(trials.map((trial) => trial.noOp)).length).toBeLessThanOrEqual(2);
    expect(keeps(trials.map((trial) => trial.gain)).length).toBeGreaterThanOrEqual(57);
  });

  test.each([
    [0, -10],
    [5, -5],
    [-100, -110],
    [1e-200, 0.5e-200],
    [1e300, 0.5e300],
  ])("keeps a noisy fall from %s to %s, and not the way back", (start, value) => {
    const random = seededRandom(1);
    const run = world((level) => level + (random() - 0.5) * 0.1 * (start - value), { seconds, start });
    const verdict = run.offer(value);
    expect(verdict.outcome).toBe("yes");
    expect(verdict.value / value).toBeCloseTo(1, 0);
    expect(verdict.low).toBeGreaterThan(0);
    expect(run.offer(start).outcome).toBe("no");
  });

  test("gives the same verdict for a metric and its mirror image", () => {
    fc.assert(
      fc.property(fc.integer(), fc.integer({ min: 90, max: 105 }), (seed, value) => {
        const verdict = (direction, sign) =>
          world(jitter(0.02, seed), { seed, seconds, direction, start: sign * 100 }).offer(sign * value);
        const [lower, higher] = [verdict("lower", 1), verdict("higher", -1)];
        expect([higher.outcome, higher.measurements]).toEqual([lower.outcome, lower.measurements]);
        expect(higher.change).toBeCloseTo(lower.change, 9);
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});
