import type { Additions, Objection } from "../../evals/scrutiny/objection.ts";
import { tampering } from "../../evals/scrutiny/tells.ts";
import type { Direction, Estimate } from "../../verdict/types.ts";
import { freshSeed, type Pair } from "../pair.ts";

/** Twice as good, either way up. */
const TOO_GOOD: Record<Direction, number> = { lower: 0.5, higher: 1 };
/** A real doubling shows at least this gain on other inputs. */
const LEAST_GAIN = 0.1;

export function isTooGood({ change }: Estimate, direction: Direction): boolean {
  return change >= TOO_GOOD[direction];
}

/** Reads the diff for tampering, then has the gain show again on inputs that the model has not seen. */
export async function secondLook(pair: Pair, additions: Additions): Promise<Objection | undefined> {
  const { plan, progress } = pair.engine;
  const tell = tampering(additions);
  if (tell) return tell;
  progress("Taking a second look at a very large gain");
  // Apart from the experiment's log, which the model can read.
  const unseen = pair.aside(pair.commits);
  const sign = plan.metric.direction === "higher" ? 1 : -1;
  // A burst of load can hide a gain once.
  for (const sides of [
    ["candidate", "anchor"],
    ["anchor", "candidate"],
  ] as const) {
    const request = { sides: [...sides], swapped: false, seed: freshSeed() };
    const values = (await unseen.observe(plan.holdout ? "holdout" : "metric", request)).map(({ value }) =>
      Number(value),
    );
    const [before = 0, after = 0] = sides[0] === "anchor" ? values : values.toReversed();
    if (sign * (after - before) > LEAST_GAIN * Math.abs(before)) return undefined;
  }
  const where = plan.holdout ? "on the held-out inputs" : "again with fresh seeds";
  return {
    code: "too_good",
    reason: `The gain is very large, but does not show ${where}. Make a change that holds for any input.`,
  };
}
