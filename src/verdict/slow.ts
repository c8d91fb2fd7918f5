import { changeBetween, clearance, improvement, reachOf } from "./change.ts";
import type { Claim, Ending, Finding } from "./claim.ts";
import type { Meter } from "./meter.ts";
import { type Noise, noiseOf, noiseOfPairs, pool } from "./noise.ts";
import { mean } from "./statistics.ts";
import { studentCritical } from "./student.ts";
import type { Knowledge, Procedure } from "./types.ts";

export const S = { look: 0.6, k: 0.9, sought: 1.2, fresh: 1, ratio: 1, most: 8, drift: 0.01, stale: 8 };

export interface SlowFinding extends Finding {
  noise: Noise;
  remembered: Knowledge["remembered"];
}

/** The rule for a slow eval: a t-test whose noise is learned over the run, and whose anchor may be remembered. */
export function* slowRule(meter: Meter, knowledge: Knowledge, claim: Claim, reuse: boolean): Procedure<SlowFinding> {
  const { anchor, candidate } = meter.values;
  let known = 0;
  let confirm = false;
  for (;;) {
    const swapped = candidate.length % 2 === 1;
    const remembered = knowledge.remembered.count;
    const stale = anchor.length === 0 && (knowledge.sinceMeasured >= S.stale || remembered === 0 || confirm);
    if (!reuse || stale || (candidate.length > 0 && known <= S.ratio * candidate.length && meter.affords(2)))
      yield* meter.pair(swapped);
    else yield* meter.single("candidate", swapped);

    const view = reuse ? recall(meter, knowledge) : withinPairs(meter, knowledge);
    known = view.remembered.count;
    const { noise } = view;
    const value = mean(candidate);
    const lead = clearance(claim.direction, view.remembered.mean, value, claim.hurdle);
    const error = noise.deviation * Math.sqrt(1 / candidate.length + 1 / known);
    const finish = (ending: Ending): SlowFinding => ({
      ending,
      ...view,
      ...changeBetween(claim.direction, view.remembered.mean, value, reachOf({ error, freedom: noise.freedom })),
    });
    const significant = noise.freedom >= 2 && lead > error * studentCritical(claim.risk * S.look, noise.freedom);
    const placed =
      candidate.length >= 2 &&
      [0, 1].every((parity) => {
        const of = (values: number[]) => mean(values.filter((_, index) => index % 2 === parity));
        return clearance(claim.direction, reuse ? view.remembered.mean : of(anchor), of(candidate), claim.hurdle) > 0;
      });
    const fresh =
      anchor.length > 0 &&
      clearance(claim.direction, mean(anchor), value, claim.hurdle) >
        S.fresh * noise.deviation * Math.sqrt(1 / candidate.length + 1 / anchor.length);
    const tied =
      meter.pairs.length >= 2 &&
      meter.pairs.every((pair) => improvement(claim.direction, pair.anchor, pair.candidate) === 0);
    confirm = significant;
    if (tied) return finish("tied");
    if (significant && placed && fresh) return finish("shown");
    if (significant && anchor.length > 0 && !fresh) known = 0;
    const hopeless = claim.goal === "better" ? lead + S.k * error < S.sought * noise.deviation : lead + 1.5 * error < 0;
    if (hopeless && noise.freedom > 0) return finish(lead > 1.5 * error ? "faint" : "refuted");
    if (candidate.length >= S.most) return finish(lead > error ? "faint" : "refuted");
    if (!meter.affords(!reuse || (confirm && anchor.length === 0) ? 2 : 1))
      return finish(lead > 0 ? "out-of-time" : "refuted");
  }
}

function withinPairs(meter: Meter, knowledge: Knowledge): Pick<SlowFinding, "noise" | "remembered"> {
  const { anchor } = meter.values;
  return {
    noise: pool(knowledge.noise, noiseOfPairs(meter.pairs)),
    remembered: { mean: mean(anchor), count: anchor.length },
  };
}

/** Adds the anchor's fresh values to those remembered, unless they show that the machine has changed since. */
function recall(meter: Meter, knowledge: Knowledge): Pick<SlowFinding, "noise" | "remembered"> {
  const { anchor, candidate } = meter.values;
  const noise = pool(knowledge.noise, noiseOf(anchor), noiseOf(candidate));
  const old = knowledge.remembered;
  if (anchor.length === 0) return { noise, remembered: old };
  const fresh = { mean: mean(anchor), count: anchor.length };
  const gap = Math.abs(fresh.mean - old.mean) / Math.sqrt(1 / old.count + 1 / fresh.count);
  if (old.count === 0 || gap > noise.deviation * studentCritical(S.drift, noise.freedom))
    return { noise, remembered: fresh };
  const count = old.count + fresh.count;
  return {
    noise: pool(noise, { deviation: gap, freedom: 1 }),
    remembered: { mean: old.mean + (fresh.mean - old.mean) * (fresh.count / count), count },
  };
}
