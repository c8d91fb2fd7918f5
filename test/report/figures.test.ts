import fc from "fast-check";
import { expect, test } from "vitest";
import { drawCourse } from "../../src/report/chart.ts";
import { contributionsOf } from "../../src/report/course.ts";
import { seriesOf } from "../../src/report/series.ts";
import { spendingOf } from "../../src/report/spending.ts";
import { digestRow } from "../../src/store/digest.ts";

function accountOf(direction, ...verdicts) {
  const blank = { direction, metric: "ms", hypothesis: "", reason: "", change: null, low: null, high: null };
  const rows = verdicts.map((verdict, experiment) => ({ ...blank, experiment, ...verdict }));
  const digest = rows.reduce((before, row) => digestRow(before, row, 0), undefined);
  return { rows, digest, plan: { metric: { mode: "command" } }, state: { final: null, anchor: "a" } };
}
const baseline = (value) => ({ status: "baseline", value });
const keep = (value) => ({ status: "keep", value });
const shares = (account) => contributionsOf(account).map(({ share }) => share && Number(share.toFixed(6)));

test("a verdict is placed by its paired change, so drift cannot make a loss look like a gain", () => {
  const drifted = { status: "discard", value: 70, change: -0.25, low: -0.5, high: 0.125 };
  expect(seriesOf(accountOf("lower", baseline(100), drifted)).marks[0]).toMatchObject({
    value: 125,
    low: 150,
    high: 87.5,
  });
  expect(seriesOf(accountOf("higher", baseline(100), drifted)).marks[0]).toMatchObject({
    value: 75,
    low: 50,
    high: 112.5,
  });
});

test("shares go by ratios, by differences at zero, and leave out what was reverted or measured another way", () => {
  expect(shares(accountOf("lower", baseline(800), keep(400), keep(50)))).toEqual([0.25, 0.75]);
  expect(shares(accountOf("lower", baseline(4), keep(1), keep(0)))).toEqual([0.75, 0.25]);
  expect(shares(accountOf("lower", baseline(8), keep(4), keep(2), { status: "revert", value: 4, reverts: 1 }))).toEqual(
    [1],
  );
  expect(shares(accountOf("higher", baseline(1), keep(2), baseline(70), keep(80)))).toEqual([null, 1]);
  const coverage = { ...accountOf("higher", baseline(20), keep(40), keep(80)), plan: { metric: { mode: "tests" } } };
  expect(shares(coverage)).toEqual([0.333333, 0.666667]);
});

test("any values make a chart with every mark inside it", () => {
  const scaled = fc.tuple(fc.integer({ min: -99, max: 999 }), fc.integer({ min: -15, max: 15 }));
  const value = fc.oneof(
    fc.integer({ min: -3, max: 3 }),
    scaled.map(([digits, power]) => digits * 10 ** power),
  );
  const verdict = fc.record({ status: fc.constantFrom("keep", "discard"), value });
  fc.assert(
    fc.property(value, fc.array(verdict, { maxLength: 4 }), (start, verdicts) => {
      const account = accountOf("lower", baseline(start), ...verdicts, { status: "crash", value: null });
      const svg = drawCourse(seriesOf(account), { width: 400 });
      expect(svg).not.toMatch(/NaN|Infinity|⚠/);
      const heights = [...svg.matchAll(/translate\([^,]+,([^)]+)\)"[^>]*><title>#/g)].map((found) => Number(found[1]));
      expect(heights.filter((height) => height > 0 && height < 250)).toHaveLength(account.rows.length);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("the saving counts up to the limit that would have come first, and only after the run stopped itself", () => {
  const state = { code: "stall", experiments: 20, elapsed: 7200, tokens: 1e6, dollars: 0 };
  const limits = { experiments: 200, time: 8 * 3600 };
  expect(spendingOf({ state, limits }).saved).toContain("60 experiments, 6 h and 3M tokens");
  for (const change of [{ code: "limit" }, { code: "user" }, { experiments: 0 }])
    expect(spendingOf({ state: { ...state, ...change }, limits }).saved).toBeNull();
});
