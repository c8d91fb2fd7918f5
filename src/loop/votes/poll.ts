import { oneLine } from "../../base/format.ts";
import type { UserSpec, VotedSpec } from "../../evals/modes.ts";
import { drive } from "../../verdict/drive.ts";
import { UNKNOWN_NOISE } from "../../verdict/noise.ts";
import { mean } from "../../verdict/statistics.ts";
import type { Estimate, Knowledge, Verdict } from "../../verdict/types.ts";
import { compareVotes } from "../../verdict/votes.ts";
import type { Step } from "../bench.ts";
import { freshSeed, type Pair } from "../pair.ts";
import { askUser } from "./checkpoint.ts";
import { judgePair } from "./judge.ts";

// A voted metric has no scale. Its value counts the changes that won their vote, and its change is a vote's margin.

/** The final figure takes a fixed number of votes: stopping early on a lead would flatter it. */
const FINAL_VOTES = 6;

export function knowledgeOfWins(value: number): Knowledge {
  const remembered = { mean: value, count: 0 };
  return {
    deterministic: false,
    value,
    seconds: 0,
    smallestGain: 0,
    noise: UNKNOWN_NOISE,
    remembered,
    sinceMeasured: 0,
    comparisons: 0,
  };
}

/** Whether the judge, or the user, holds the candidate to be better, or no worse. */
export async function putToVote(
  pair: Pair,
  step: Step,
  spec: VotedSpec,
  goal: "better" | "no-worse",
): Promise<Verdict> {
  const result =
    spec.mode === "user"
      ? await userVerdict(pair, step, spec, goal)
      : await drive(compareVotes(pair.settings("higher"), goal), (request) => judgePair(pair, step, spec, request));
  const wins = pair.engine.standing().digest.best;
  const value = goal === "better" && result.outcome === "yes" ? wins + 1 : wins;
  return { ...result, anchorValue: wins, value, ifDiscarded: knowledgeOfWins(wins), ifKept: knowledgeOfWins(value) };
}

async function userVerdict(
  pair: Pair,
  step: Step,
  spec: UserSpec,
  goal: "better" | "no-worse",
): Promise<Omit<Verdict, "anchorValue" | "value" | "ifKept" | "ifDiscarded">> {
  const { margin, note } = await askUser(pair, step, spec);
  const said = ["the user preferred the anchor", "there was nothing to choose between them", "the user preferred it"][
    margin + 1
  ];
  const outcome = margin > 0 || (margin === 0 && goal === "no-worse") ? "yes" : "no";
  const reason = `${said}${note ? `, and wrote: ${oneLine(note, 500)}` : ""}`;
  return { outcome, reason, change: margin, low: null, high: null, measurements: 2 };
}

/** The run's result against what came before it, or the anchor against itself less one keep. The user is not asked twice. */
export async function recount(pair: Pair, step: Step, spec: VotedSpec): Promise<Estimate> {
  const { anchor, best } = pair.engine.standing().digest;
  const same = pair.commits.anchor === pair.commits.candidate;
  const [anchorValue, value] = pair.commits.anchor === anchor && !same ? [best, best - 1] : [0, best];
  const margins: number[] = [];
  for (let count = 0; spec.mode !== "user" && !same && count < FINAL_VOTES; count++) {
    const request = { sides: ["anchor" as const, "candidate" as const], swapped: false, seed: freshSeed() };
    const [, candidate] = await judgePair(pair, step, spec, request);
    margins.push(2 * (candidate?.value ?? 0) - 1);
  }
  const change = margins.length > 0 ? mean(margins) : Math.sign(value - anchorValue);
  return { anchorValue, value, change, low: null, high: null, measurements: 2 * margins.length };
}
