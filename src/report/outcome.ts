import { formatChange, formatList, formatPercent, formatValue, plural } from "../base/format.ts";
import { measuresCoverage } from "../evals/modes.ts";
import { isVoted } from "../evals/schema.ts";
import type { Figures } from "../store/state.ts";
import { improvement, relative } from "../verdict/change.ts";
import type { Account } from "./account.ts";
import { confirms, doubtsAbout } from "./doubts.ts";
import { detailsOf } from "./evidence.ts";

export type Tone = "good" | "warn" | "plain";

export interface Headline {
  tone: Tone;
  /** "84.2% better". */
  gain: string;
  /** "112 → 17.7 ms". */
  figures: string;
  qualifier: string;
}

/** What a run has gained: confirmed once it has finished, and an estimate until then. */
export function headlineOf(
  { plan, state, digest }: Pick<Account, "plan" | "state" | "digest">,
  kept: number,
): Headline {
  const { baseline, level } = digest;
  const { final } = state;
  const start = baseline.value ?? 0;
  const between = (...values: number[]): string => `${values.map(formatValue).join(" → ")} ${baseline.metric}`;
  if (kept === 0) {
    const gain = state.final ? "No gain" : "No gain yet";
    const figures = isVoted(plan.metric) ? baseline.metric : between(start);
    return { tone: "plain", gain, figures, qualifier: "Nothing has been kept." };
  }
  if (isVoted(plan.metric)) {
    const tone = !final ? "plain" : confirms(final) ? "good" : "warn";
    const qualifier = "Each keep was preferred to the one before it.";
    return { tone, gain: plural(kept, "win"), figures: baseline.metric, qualifier };
  }
  if (!final) {
    const gain = formatChange(relative(improvement(baseline.direction, start, level), start, level));
    return { tone: "plain", gain, figures: between(start, level), qualifier: "An estimate, until the run finishes." };
  }
  const figures = between(final.baseline, final.final);
  const interval = describeInterval(final);
  // A percentage of a percentage would be taken for the coverage itself.
  const points = `${(final.final - final.baseline).toFixed(1)} points more`;
  const gain =
    measuresCoverage(plan.metric) && plan.metric.direction === "higher" ? points : formatChange(final.change);
  if (confirms(final)) return { tone: "good", gain, figures, qualifier: interval };
  return { tone: "warn", gain: "No confirmed gain", figures, qualifier: `${formatChange(final.change)}. ${interval}` };
}

function describeInterval({ low, high }: Figures): string {
  if (low === null || high === null) return "Too few measurements for an interval.";
  if (low === high) return "Exact: every measurement agreed.";
  return `95% interval of the gain: ${formatPercent(low)} to ${formatPercent(high)}.`;
}

/** Why to believe the headline, or not. Doubts come first. */
export function checksOf({ run, plan, state, digest }: Account, kept: number): { tone: Tone; text: string }[] {
  const { final } = state;
  const { holdout } = final ?? {};
  const doubts = doubtsAbout(final, kept);
  // What was recorded, since the plan may have gained a guard after the last keep.
  const recorded = digest.keeps.slice(-1).flatMap((keep) => detailsOf(run, keep).guards);
  const passed = formatList(recorded.filter((guard) => guard.passed).map(({ name }) => name));
  const { rejected = 0, inconclusive = 0 } = digest.counts;
  const voted = isVoted(plan.metric) && (plan.metric.mode === "user" ? "your choices" : "a model's votes");
  const checks: [Tone, unknown][] = [
    ...doubts.map((doubt): [Tone, string] => ["warn", doubt]),
    [
      "good",
      final &&
        kept > 0 &&
        final.samples > 0 &&
        confirms(final) &&
        `Confirmed by ${plural(final.samples, "fresh measurement")} of the base and the final commit.`,
    ],
    ["plain", !final && "Not confirmed yet: the finish measures the whole gain afresh."],
    [
      holdout && confirms(holdout) && doubts.length === 0 ? "good" : "plain",
      holdout && `Held-out eval: ${formatChange(holdout.change, holdout.low, holdout.high)}.`,
    ],
    ["good", passed && `The kept code passed its guards: ${passed}.`],
    ["warn", plan.guards.length === 0 && "The plan has no guard, so nothing checks that the code still works."],
    ["plain", voted && `The metric rests on ${voted}.`],
    ["plain", rejected > 0 && `${plural(rejected, "candidate")} failed a check, and stayed out.`],
    ["plain", inconclusive > 0 && `${inconclusive} left out, as noise hid the answer.`],
    [
      "plain",
      digest.baseline.experiment > 0 &&
        `The plan was amended, and measured anew at experiment ${digest.baseline.experiment}.`,
    ],
  ];
  return checks.flatMap(([tone, text]) => (text ? [{ tone, text: String(text) }] : []));
}
