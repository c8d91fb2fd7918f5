import { calibrate } from "../../src/verdict/calibrate.ts";
import { compare } from "../../src/verdict/compare.ts";
import { mean, median, scatter } from "../../src/verdict/statistics.ts";
import { studentCritical } from "../../src/verdict/student.ts";
import type { Procedure, Side } from "../../src/verdict/types.ts";

/** Takes a run's baseline, and returns what judges each candidate: true keeps it. Lower values are better. */
export type Rule = (seed: number) => Procedure<() => Procedure<boolean>>;

export const deeploop: Rule = function* (seed) {
  let knowledge = yield* calibrate({ direction: "lower", seed });
  let experiment = 0;
  return function* () {
    const verdict = yield* compare({ direction: "lower", seed: seed * 1000 + ++experiment }, knowledge);
    knowledge = verdict.outcome === "yes" ? verdict.ifKept : verdict.ifDiscarded;
    return verdict.outcome === "yes";
  };
};

export function againstStoredBest(count: number): Rule {
  return function* () {
    let best = median(yield* block("anchor", count));
    return function* () {
      const value = median(yield* block("candidate", count));
      const keep = value < best;
      if (keep) best = value;
      return keep;
    };
  };
}

/** Ten of each side in blocks, and a one-sided t-test at 5%. */
export const blocksOfTen: Rule = function* () {
  yield* block("anchor", 1);
  return function* () {
    const anchor = yield* block("anchor", 10);
    const candidate = yield* block("candidate", 10);
    const error = Math.hypot(scatter(anchor), scatter(candidate)) / Math.sqrt(90);
    return mean(anchor) - mean(candidate) > error * studentCritical(0.05, 18);
  };
};

function* block(side: Side, count: number): Procedure<number[]> {
  const samples = yield { sides: Array(count).fill(side), swapped: false, seed: 1 };
  return samples.map((sample) => sample.value);
}
