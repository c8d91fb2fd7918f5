import type { Change } from "./change.ts";
import type { Pair } from "./meter.ts";
import type { Direction } from "./types.ts";

/** What a comparison sets out to show: that the candidate's relative gain is beyond `hurdle`. */
export interface Claim {
  goal: "better" | "no-worse";
  direction: Direction;
  /** The minimum gain, or minus the margin. */
  hurdle: number;
  /** The accepted chance of showing it when it is false. */
  risk: number;
}

export type Ending = "shown" | "refuted" | "tied" | "one-folder" | "faint" | "out-of-time";

/** How a rule ended, and the change that it saw. */
export interface Finding extends Change {
  ending: Ending;
}

/** Ties from the start, with nothing else, end a comparison once there are `count` of them. */
export function onlyTies(pairs: readonly Pair[], count = 5): boolean {
  return pairs.length >= count && pairs.every((pair) => pair.anchor === pair.candidate);
}

/**
 * The ending of a comparison that stops unproved, given the candidate's lead over the hurdle. A lead that noise
 * would often give is no reason to try the idea again, unless time ran out first or no gain was being claimed.
 */
export function unproved(claim: Claim, why: "faint" | "out-of-time", lead: number, error: number): Ending {
  const notable = why === "faint" && claim.goal === "better" ? 1.5 * error : 0;
  return lead > notable ? why : "refuted";
}

const RISK_PER_COMPARISON = 0.01;
const COMPARISONS_AT_FULL_RISK = 50;

/** The risk of a claim that is not a keep on the metric: no loss, a bound met, a judge's preference. */
export const SIDE_RISK = 0.025;

/** The risk of a false keep that the next comparison may take. Over a run of any length these sum to less than 1. */
export function keepRisk(comparisons: number): number {
  return RISK_PER_COMPARISON * Math.min(1, (COMPARISONS_AT_FULL_RISK / (comparisons + 1)) ** 2);
}
