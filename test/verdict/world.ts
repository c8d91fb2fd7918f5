import { normal, simulate } from "../../benchmarks/verdicts/machine.ts";
import { calibrate } from "../../src/verdict/calibrate.ts";
import { compare } from "../../src/verdict/compare.ts";
import { seededRandom } from "../../src/verdict/random.ts";

export const SLOW = 300;

/** A number fixed by the keys, as a seeded training gives. */
export const luck = (...keys) => normal(seededRandom(...keys));

/** Multiplies a value by fresh noise. */
export function jitter(deviation, seed) {
  const random = seededRandom(seed, 7);
  return (value) => value * Math.exp(deviation * normal(random));
}

/**
 * An eval that has been calibrated. `measure(level, request, side)` gives a value for a commit whose true level is
 * `level`; the anchor's is `start`. Every result comes with the requests that were made for it.
 */
export function world(measure, { seconds = 0.1, start = 100, ...more } = {}) {
  const settings = { direction: "lower", seed: 1, ...more };
  const run = (procedure, candidate, anchor = self.level) => {
    const requests = [];
    const result = simulate(procedure, seconds, (side, request) => {
      if (requests.at(-1) !== request) requests.push(request);
      return measure(side === "anchor" ? anchor : candidate, request, side);
    });
    return { ...result, requests };
  };
  const self = {
    level: start,
    settings,
    run,
    /** One experiment, after which the run goes on from its verdict. */
    offer(candidate) {
      settings.seed += 1000;
      const verdict = run(compare(settings, self.knowledge), candidate);
      if (verdict.outcome === "yes") self.level = candidate;
      self.knowledge = JSON.parse(JSON.stringify(verdict.outcome === "yes" ? verdict.ifKept : verdict.ifDiscarded));
      return verdict;
    },
  };
  const { requests, ...knowledge } = run(calibrate(settings), start);
  return Object.assign(self, { knowledge, calibration: requests });
}

export const repeat = (count, trial) => Array.from({ length: count }, (_, index) => trial(index + 1));

/** The share of `count` seeded trials that hold. */
export const share = (count, trial) => repeat(count, trial).filter(Boolean).length / count;

/** Whether a measurement is taken in the checkout that first holds the candidate. */
export const inSecondFolder = (request, side) => (side === "candidate") !== request.swapped;
