import type { Request, Side } from "../../src/verdict/types.ts";
import { type Machine, normal, type Random, simulate } from "./machine.ts";
import type { Rule } from "./rules.ts";

export interface Outcome {
  /** Net true improvement kept, and all that was on offer. */
  gained: number;
  offered: number;
  falseKeeps: number;
  /** For each experiment, with the baseline's shared out among them. */
  measurements: number;
  swaps: number;
}

/** True gains: 20% better, 40% no different and 40% worse, with log-normal sizes of median 3% and sigma 1. */
export function drawCandidates(random: Random, count = 50): number[] {
  return Array.from({ length: count }, () => {
    const kind = random();
    const size = Math.min(0.9, 0.03 * Math.exp(normal(random)));
    return kind < 0.2 ? size : kind < 0.6 ? 0 : -size;
  });
}

/** The factor on a side's values when the checkout that first holds the candidate is faster by `bias`. */
export function folderFactor(bias: number, side: Side, request: Request): number {
  return (side === "candidate") !== request.swapped ? 1 - bias : 1;
}

/** Offers a rule each candidate in turn. */
export function playRun(rule: Rule, machine: Machine, seed: number, gains: readonly number[], bias = 0): Outcome {
  const outcome = { gained: 0, offered: 0, falseKeeps: 0, measurements: 0, swaps: 0 };
  const truth = { anchor: 100, candidate: 100 };
  let swapped = false;
  const measure = (side: Side, request: Request) => {
    outcome.measurements += 1 / gains.length;
    if (request.swapped !== swapped) outcome.swaps += 1 / gains.length;
    swapped = request.swapped;
    return truth[side] * machine.factor() * folderFactor(bias, side, request);
  };
  const judge = simulate(rule(seed), machine.seconds, measure);
  for (const gain of gains) {
    machine.idle();
    swapped = false;
    truth.candidate = truth.anchor * (1 - gain);
    outcome.offered += Math.max(0, gain);
    if (!simulate(judge(), machine.seconds, measure)) continue;
    truth.anchor = truth.candidate;
    outcome.gained += gain;
    if (gain <= 0) outcome.falseKeeps++;
  }
  return outcome;
}
