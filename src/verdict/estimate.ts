import { changeBetween, changeOfPairs } from "./change.ts";
import { isSlow } from "./knowledge.ts";
import { affordable, Meter } from "./meter.ts";
import { allEqual } from "./statistics.ts";
import type { Estimate, Knowledge, Procedure, Settings } from "./types.ts";

const PAIRS_PER_PLACEMENT = { slow: 3, noisy: 30 };

/**
 * The final figure, from fresh pairs, half of them in each placement. Their number never depends on the change that
 * they show, which is why an ordinary interval holds.
 */
export function* estimate(settings: Settings, knowledge: Knowledge): Procedure<Estimate> {
  const meter = new Meter(settings, "estimate");
  if (knowledge.deterministic) {
    const { anchor, candidate } = yield* meter.pair(false);
    yield* meter.pair(true);
    if (allEqual(meter.values.anchor) && allEqual(meter.values.candidate)) {
      return { ...changeBetween(settings.direction, anchor, candidate, 0), measurements: meter.measurements };
    }
  } else yield* meter.pair(false);
  // The base may cost far more than the anchor that `knowledge` describes, so the first pair sets the price.
  const most = isSlow(settings, meter.seconds) ? PAIRS_PER_PLACEMENT.slow : PAIRS_PER_PLACEMENT.noisy;
  const wanted = Math.max(1, Math.min(most, Math.floor(affordable(settings, meter.seconds) / 4)));
  for (const swapped of [false, true]) {
    while (meter.placed(swapped).length < wanted) yield* meter.pair(swapped);
  }
  return { ...changeOfPairs(settings.direction, meter.pairs), measurements: meter.measurements };
}
