import { formatPercent } from "../base/format.ts";
import type { Claim, Ending } from "./claim.ts";
import type { Verdict } from "./types.ts";

/** An ending as an outcome and a sentence. `evidence` is what it rests on, such as "12 measurements". */
export function conclude(
  { goal, hurdle }: Pick<Claim, "goal" | "hurdle">,
  ending: Ending,
  evidence: string,
): Pick<Verdict, "outcome" | "reason"> {
  const by = formatPercent(Math.abs(hurdle));
  const claimed =
    goal === "better" ? (hurdle ? `at least ${by} better` : "better") : hurdle ? `at most ${by} worse` : "no worse";
  switch (ending) {
    case "shown":
      return { outcome: "yes", reason: `Shown to be ${claimed}, in ${evidence}.` };
    case "tied":
      return { outcome: goal === "better" ? "no" : "yes", reason: `The result did not change at all, in ${evidence}.` };
    case "refuted":
      return { outcome: "no", reason: `Not shown to be ${claimed}, in ${evidence}.` };
    case "one-folder":
      return { outcome: "no", reason: `It looked ${claimed} in one checkout only, in ${evidence}.` };
    case "faint":
      return {
        outcome: "inconclusive",
        reason: `It looked ${claimed}, but ${evidence} could not tell that from noise.`,
      };
    case "out-of-time":
      return {
        outcome: "inconclusive",
        reason: `It looked ${claimed}, but the time budget ran out after ${evidence}. A larger budget would settle it.`,
      };
  }
}
