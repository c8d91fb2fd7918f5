import type { Change } from "./change.ts";
import type { Direction, Verdict } from "./types.ts";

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

/** This many ties from the start, with nothing else, end a comparison. */
export const TIES_TO_END = 5;

const RISK_PER_COMPARISON = 0.01;
const COMPARISONS_AT_FULL_RISK = 50;

/** The risk of a claim that is not a keep on the metric: no loss, a bound met, a judge's preference. */
export const SIDE_RISK = 0.025;

/** The risk of a false keep that the next comparison may take. Over a run of any length these sum to less than 1. */
export function keepRisk(comparisons: number): number {
  return RISK_PER_COMPARISON * Math.min(1, (COMPARISONS_AT_FULL_RISK / (comparisons + 1)) ** 2);
}

export function conclude(claim: Pick<Claim, "goal" | "hurdle">, ending: Ending): Pick<Verdict, "outcome" | "reason"> {
  const better = claim.goal === "better";
  const seemed = better ? "looked better" : "looked no worse";
  switch (ending) {
    case "shown":
      return { outcome: "yes", reason: better ? "shown to be better" : "shown to be no worse" };
    case "tied":
      return { outcome: better ? "no" : "yes", reason: "the same result on both sides" };
    case "refuted":
      if (!better) return { outcome: "no", reason: "worse by more than is allowed" };
      return { outcome: "no", reason: claim.hurdle > 0 ? "short of the minimum gain" : "no better" };
    case "one-folder":
      return { outcome: "no", reason: `${seemed} in one checkout only` };
    case "faint":
      return { outcome: "inconclusive", reason: `${seemed}, but by too little to tell from noise` };
    case "out-of-time":
      return { outcome: "inconclusive", reason: `${seemed}, but the time budget ran out before noise was ruled out` };
  }
}
