import { expect, test } from "vitest";
import { inSecondFolder, jitter, luck, SLOW, share, world } from "./world.ts";

test("a metric that agrees across seeds and checkouts is deterministic", () => {
  const { knowledge, calibration } = world((level) => level);
  expect(knowledge).toMatchObject({ deterministic: true, value: 100, smallestGain: 0 });
  expect(new Set(calibration.map((request) => request.seed)).size).toBe(3);
  expect(calibration).toHaveLength(3);
});

test.each([
  ["the seed", (level, request) => level + luck(request.seed)],
  ["the checkout", (level, request, side) => level + (inSecondFolder(request, side) ? 1 : 0)],
])("a metric that depends on %s is not deterministic", (_, measure) => {
  expect(world(measure).knowledge.deterministic).toBe(false);
});

test("a slow eval is measured four times", () => {
  const { knowledge, calibration } = world(jitter(0.02, 1), { seconds: SLOW });
  expect(calibration.flatMap((request) => request.sides)).toHaveLength(4);
  expect(knowledge.seconds).toBe(SLOW);
});

test.each([
  [0.002, 0.1],
  [0.04, 0.1],
  [0.02, SLOW],
])("the smallest gain stated for noise of %s at %s s is usually kept, and a quarter of it is not", (noise, seconds) => {
  const kept = (fraction) =>
    share(100, (seed) => {
      const run = world(jitter(noise, seed), { seed, seconds });
      return run.offer(100 * (1 - fraction * run.knowledge.smallestGain)).outcome === "yes";
    });
  expect(kept(1)).toBeGreaterThan(0.7);
  expect(kept(0.25)).toBeLessThan(0.35);
});

test("a tighter budget raises the smallest gain", () => {
  const smallest = (budget) => world(jitter(0.04, 1), { budget }).knowledge.smallestGain;
  expect(smallest(5)).toBeGreaterThan(1.3 * smallest(600));
});
