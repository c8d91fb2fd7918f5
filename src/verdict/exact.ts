import { changeBetween, clearance } from "./change.ts";
import type { Claim, Finding } from "./claim.ts";
import type { Meter } from "./meter.ts";
import { allEqual } from "./statistics.ts";
import type { Procedure } from "./types.ts";

/**
 * The rule for a deterministic eval. `known` stands in for the anchor's first measurement. A candidate that differs
 * and passes is confirmed by a swapped pair. Returns nothing if either side disagrees with itself.
 */
export function* exactRule(meter: Meter, claim: Claim, known?: number): Procedure<Finding | undefined> {
  const { anchor, candidate } =
    known === undefined
      ? yield* meter.pair(false)
      : { anchor: known, candidate: yield* meter.single("candidate", false) };
  const change = changeBetween(claim.direction, anchor, candidate, 0);
  if (anchor === candidate) return { ending: "tied", ...change };
  // A gain of exactly the minimum counts, though its fraction may not be exact in binary.
  const rounding = 4 * Number.EPSILON * Math.abs(claim.hurdle && anchor);
  if (clearance(claim.direction, anchor, candidate, claim.hurdle) < -rounding) return { ending: "refuted", ...change };
  yield* meter.pair(true);
  const agrees = allEqual([anchor, ...meter.values.anchor]) && allEqual(meter.values.candidate);
  return agrees ? { ending: "shown", ...change } : undefined;
}
