import { DeeploopError } from "../base/errors.ts";
import type { Direction } from "../verdict/types.ts";
import { type Outcome, wordsOf } from "./outcome.ts";

type Values = (number | null)[];
type Outcomes = (Outcome | undefined)[];
type Moves = Record<Direction | "level", number>;

const NAMED_LOWER =
  /\b(loss|bpb|bpc|ppl|perplexity|errors?|mse|rmse|mae|latency|time|duration|n?m?s|seconds|bytes|size)\b/;
const NAMED_HIGHER = /\b(accuracy|acc|f1|auc|recall|precision|coverage|throughput|reward|speedup|fps|ops|per)\b/;
/** Keeps must move one way this many times as often as the other. */
const CLEAR_MAJORITY = 2;

/** Which way each keep and each discard moved from the value last kept. */
function movesOf(values: Values, outcomes: Outcomes): Record<"keep" | "discard", Moves> {
  const moves = { keep: { lower: 0, higher: 0, level: 0 }, discard: { lower: 0, higher: 0, level: 0 } };
  let anchor: number | undefined;
  for (const [row, value] of values.entries()) {
    const outcome = outcomes[row];
    if (value === null || outcome === "crash") continue;
    if (anchor !== undefined && (outcome === "keep" || outcome === "discard")) {
      moves[outcome][value < anchor ? "lower" : value > anchor ? "higher" : "level"]++;
    }
    if (anchor === undefined || outcome === "keep" || outcome === "baseline") anchor = value;
  }
  return moves;
}

/** How well "kept if better" explains the statuses, in the better-fitting direction: 1 is wholly, 0 no better than chance. */
export function agreement(values: Values, outcomes: Outcomes): number {
  const { keep, discard } = movesOf(values, outcomes);
  const share = (moves: Moves, way: Direction): number => moves[way] / (moves.lower + moves.higher + moves.level || 1);
  if (keep.lower + keep.higher + keep.level === 0) return 0;
  return Math.max(share(keep, "lower") - share(discard, "lower"), share(keep, "higher") - share(discard, "higher"));
}

/** What the keeps say is better, if they agree. */
export function keptDirection(values: Values, outcomes: Outcomes): Direction | undefined {
  const { lower, higher } = movesOf(values, outcomes).keep;
  return lower > CLEAR_MAJORITY * higher ? "lower" : higher > CLEAR_MAJORITY * lower ? "higher" : undefined;
}

/** For a ledger that does not state it: from the keeps, or else from a metric's name that leaves no doubt. */
export function inferDirection(metric: string, values: Values, outcomes: Outcomes): Direction {
  const kept = keptDirection(values, outcomes);
  if (kept) return kept;
  const words = wordsOf(metric.replaceAll("/", " per "));
  if (NAMED_LOWER.test(words) !== NAMED_HIGHER.test(words)) return NAMED_LOWER.test(words) ? "lower" : "higher";
  const { lower, higher } = movesOf(values, outcomes).keep;
  const evidence =
    lower + higher === 0 ? "no keep moved it" : `keeps lowered it ${lower} and raised it ${higher} times`;
  throw new DeeploopError(
    "ambiguous_direction",
    `the direction of "${metric}" is not stated, and ${evidence}. Add --direction lower or --direction higher.`,
  );
}
