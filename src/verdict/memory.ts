import { finite, improvement } from "./change.ts";
import type { Claim } from "./claim.ts";
import { type Noise, pool, rescale } from "./noise.ts";
import { mean } from "./statistics.ts";
import { studentCritical } from "./student.ts";
import type { Knowledge } from "./types.ts";

/** A remembered anchor is measured again after this many comparisons, in case the machine has changed. */
const RECHECK_AFTER = 10;

/** The chance that fresh values of the anchor, by luck alone, lie so far to one side that the old are dropped. */
const DRIFT_RISK = 0.003;

/** Noise of this many times the usual is a burst, or comes from the candidate itself. */
export const WILD = 3;

export type Learned = Pick<Knowledge, "noise" | "remembered">;

export function isStale(knowledge: Knowledge): boolean {
  return knowledge.sinceMeasured >= RECHECK_AFTER;
}

/** A machine that has slowed makes every candidate look far worse, so the anchor is checked if it was not just now. */
export function mayBeDrift(value: number, { remembered, noise, sinceMeasured }: Knowledge, claim: Claim): boolean {
  return sinceMeasured > 0 && improvement(claim.direction, remembered.mean, value) < -5 * noise.deviation;
}

/** Pools new noise with the old. One burst must not blunt the rest of the run, so it counts for no more than `WILD`. */
export function absorb(known: Noise, fresh: Noise): Noise {
  const limit = known.freedom >= 3 ? WILD * known.deviation : Infinity;
  return pool(known, { ...fresh, deviation: Math.min(fresh.deviation, limit) });
}

/** Adds the anchor's fresh values to those remembered, unless they show that the machine has changed since. */
export function recall(old: Knowledge["remembered"], values: readonly number[], noise: Noise): Learned {
  if (values.length === 0) return { noise, remembered: old };
  const fresh = { mean: mean(values), count: values.length };
  if (old.count === 0) return { noise, remembered: fresh };
  const gap = Math.abs(improvement("higher", old.mean, fresh.mean)) / Math.sqrt(1 / old.count + 1 / fresh.count);
  if (gap > noise.deviation * studentCritical(DRIFT_RISK, noise.freedom)) {
    return { noise: rescale(noise, old.mean, fresh.mean), remembered: fresh };
  }
  const count = old.count + fresh.count;
  const merged = finite(old.mean * (old.count / count) + fresh.mean * (fresh.count / count));
  return { noise: absorb(noise, { deviation: gap, freedom: 1 }), remembered: { mean: merged, count } };
}
