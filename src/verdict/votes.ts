import { plural } from "../base/format.ts";
import { reachOf } from "./change.ts";
import { type Claim, type Ending, onlyTies, SIDE_RISK } from "./claim.ts";
import { conclude } from "./conclusion.ts";
import { Meter } from "./meter.ts";
import { noiseOf } from "./noise.ts";
import { mean } from "./statistics.ts";
import type { Procedure, Settings, Verdict } from "./types.ts";
import { Wager } from "./wager.ts";

const MOST_VOTES = 24;

/** "No worse" means that the judge would not favour the anchor by two to one. */
const MARGIN = 1 / 3;

/** Voting ends once the candidate is this many votes behind the hurdle. */
const HOPELESS_DEFICIT = 2;

/** Does a judge prefer the candidate? Each pair is one vote, and its values are each side's share of it. */
export function* compareVotes(
  settings: Settings,
  goal: Claim["goal"],
): Procedure<Omit<Verdict, "ifKept" | "ifDiscarded">> {
  const meter = new Meter(settings, "votes");
  const hurdle = goal === "better" ? (settings.minGain ?? 0) : -MARGIN;
  const wager = new Wager();
  const votes: number[] = [];
  let ending: Ending | undefined;
  while (!ending) {
    const { anchor, candidate } = yield* meter.pair(false);
    votes.push(candidate - anchor);
    wager.settle((candidate - anchor - hurdle) / (1 + hurdle));
    const lead = votes.reduce((sum, vote) => sum + vote - hurdle, 0);
    if (wager.proves(SIDE_RISK)) ending = "shown";
    else if (onlyTies(meter.pairs)) ending = "tied";
    // A gain that can be shown at all wins at least a quarter of a vote each time, so it falls behind that pace.
    else if (lead - votes.length / 4 <= -HOPELESS_DEFICIT && lead <= 1) ending = "refuted";
    else if (votes.length >= MOST_VOTES) ending = lead > 0 ? "faint" : "refuted";
    else if (meter.remaining < 2) ending = lead > 0 ? "out-of-time" : "refuted";
  }
  const change = mean(votes);
  const reach = reachOf({ error: noiseOf(votes).deviation / Math.sqrt(votes.length), freedom: votes.length - 1 });
  return {
    ...conclude({ goal, hurdle }, ending, plural(votes.length, "vote")),
    anchorValue: mean(meter.values.anchor),
    value: mean(meter.values.candidate),
    change,
    low: reach === null ? null : Math.max(-1, change - reach),
    high: reach === null ? null : Math.min(1, change + reach),
    measurements: meter.measurements,
  };
}
