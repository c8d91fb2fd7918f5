import { type Claim, keepRisk } from "./claim.ts";
import { decideUnderNoise, toVerdict } from "./decide.ts";
import { exactRule } from "./exact.ts";
import { isStale } from "./memory.ts";
import { Meter } from "./meter.ts";
import type { Knowledge, Procedure, Settings, Verdict } from "./types.ts";

/** Is the candidate better than the anchor, by at least the minimum gain? */
export function* compare(settings: Settings, knowledge: Knowledge): Procedure<Verdict> {
  const { comparisons } = knowledge;
  const meter = new Meter(settings, "compare", comparisons);
  const claim: Claim = {
    goal: "better",
    direction: settings.direction,
    hurdle: settings.minGain ?? 0,
    risk: keepRisk(comparisons),
  };
  const sinceMeasured = () => (meter.values.anchor.length > 0 ? 0 : knowledge.sinceMeasured + 1);
  if (knowledge.deterministic) {
    const known = settings.pairsOnly || isStale(knowledge) ? undefined : knowledge.value;
    const exact = yield* exactRule(meter, claim, known);
    // A worker may give other values than this machine, but here a value that has moved was never deterministic.
    if (exact && (settings.pairsOnly || exact.anchorValue === knowledge.value)) {
      // A candidate that gives the anchor's very value vouches for it.
      const since = exact.ending === "tied" ? 0 : sinceMeasured();
      return toVerdict(meter, settings, claim, exact, { ...knowledge, sinceMeasured: since });
    }
  }
  const { finding, learned } = yield* decideUnderNoise(meter, settings, knowledge, claim);
  return toVerdict(meter, settings, claim, finding, {
    ...knowledge,
    ...learned,
    value: finding.anchorValue,
    sinceMeasured: sinceMeasured(),
    comparisons: comparisons + 1,
  });
}
