import { isVoted } from "../evals/schema.ts";
import { withdrawCheckpoint } from "../store/checkpoint.ts";
import { checkBound } from "../verdict/bound.ts";
import { calibrate } from "../verdict/calibrate.ts";
import { compare } from "../verdict/compare.ts";
import { estimate } from "../verdict/estimate.ts";
import { noWorse, tolerance } from "../verdict/no-worse.ts";
import type { Estimate, Knowledge, Settings, Verdict } from "../verdict/types.ts";
import type { Pair } from "./pair.ts";

const votes = (): Promise<typeof import("./votes/poll.ts")> => import("./votes/poll.ts");

function settingsOf(pair: Pair): Settings {
  return pair.settings(pair.engine.plan.metric.direction);
}

/** Learns the noise and cost of the metric, or of the held-out command, from the candidate in both checkouts. */
export async function calibrateMetric(pair: Pair, step: "metric" | "holdout" = "metric"): Promise<Knowledge> {
  if (isVoted(pair.engine.plan.metric)) return (await votes()).knowledgeOfWins(0);
  return pair.with({ anchor: pair.commits.candidate }).decide(step, calibrate(settingsOf(pair)));
}

export async function isBetter(pair: Pair, knowledge: Knowledge): Promise<Verdict> {
  const { metric } = pair.engine.plan;
  if (isVoted(metric)) return (await votes()).putToVote(pair, "metric", metric, "better");
  return pair.decide("metric", compare({ ...settingsOf(pair), minGain: metric.min_gain }, knowledge));
}

/** `knowledge` stands in for the anchor side only if `remembered` says that it describes that commit. */
export async function isNoWorse(pair: Pair, knowledge: Knowledge, remembered: boolean): Promise<Verdict> {
  const { metric } = pair.engine.plan;
  if (isVoted(metric)) return (await votes()).putToVote(pair, "metric", metric, "no-worse");
  const settings = { ...settingsOf(pair), ...(remembered ? {} : { pairsOnly: true }) };
  return pair.decide("metric", noWorse(settings, knowledge, tolerance(knowledge)));
}

/** Both sides, from fresh measurements alone. */
export async function measureAfresh(
  pair: Pair,
  knowledge: Knowledge,
  step: "metric" | "holdout" = "metric",
): Promise<Estimate> {
  // A finish, a revert and a merge all overtake a question about an edit.
  withdrawCheckpoint(pair.engine.run);
  const { metric } = pair.engine.plan;
  if (isVoted(metric)) return (await votes()).recount(pair, step, metric);
  return pair.decide(step, estimate(settingsOf(pair), knowledge));
}

/** Whether fresh measurements confirm that the candidate meets the target. */
export async function confirmsTarget(pair: Pair, knowledge: Knowledge, target: number): Promise<boolean> {
  if (isVoted(pair.engine.plan.metric)) return pair.engine.standing().digest.best >= target;
  return (await pair.decide("metric", checkBound(settingsOf(pair), knowledge, target))).outcome === "yes";
}
