export type Direction = "lower" | "higher";
export type Side = "anchor" | "candidate";

/** The next measurements to take: one or both sides, in this order, sharing one seed. */
export interface Request {
  sides: Side[];
  /** Whether the two commits trade checkouts. Each trade costs two builds. */
  swapped: boolean;
  seed: number;
}

export interface Sample {
  value: number;
  /** What the measurement cost. Time budgets are counted in these, so no clock is needed. */
  seconds: number;
}

/** A decision that asks for measurements. It is resumed with one sample for each side that it asked for. */
export type Procedure<Result> = Generator<Request, Result, Sample[]>;

export interface Settings {
  direction: Direction;
  /** Seeds the order within pairs and every `Request.seed`. */
  seed: number;
  /** The smallest relative gain worth keeping. */
  minGain?: number;
  /** Seconds of measuring that one procedure may spend. */
  budget?: number;
  /** Each request may be served by another machine, so no remembered value may stand in for a side. */
  pairsOnly?: boolean;
}

/** What is known of an eval and of the anchor. Plain JSON of bounded size. */
export interface Knowledge {
  deterministic: boolean;
  /** The anchor's value. */
  value: number;
  /** The cost of one measurement. */
  seconds: number;
  /** The smallest relative gain that an experiment is likely to see; 0 when deterministic. Always finite. */
  smallestGain: number;
  /** The standard deviation of one measurement, in the metric's unit, and the degrees of freedom behind it. */
  noise: { deviation: number; freedom: number };
  /** The anchor's measurements that played no part in choosing it. They stand in for it when the eval is slow. */
  remembered: { mean: number; count: number };
  /** Whether a slow eval's noise comes from the seed and cancels within a pair, which then beats any memory. */
  seeded?: boolean;
  /** Comparisons since the anchor was last measured. */
  sinceMeasured: number;
  /** Noisy comparisons so far. Each has spent a share of the run's allowance of false keeps. */
  comparisons: number;
}

/** Candidate against anchor. `change` is finite and relative to the anchor, and positive is better. */
export interface Estimate {
  anchorValue: number;
  value: number;
  change: number;
  /** The 95% interval of `change`; null when there were too few samples for one. */
  low: number | null;
  high: number | null;
  measurements: number;
}

export interface Verdict extends Estimate {
  /** Whether what was to be shown (a gain, or no loss) was shown. */
  outcome: "yes" | "no" | "inconclusive";
  reason: string;
  /** What is known afterwards if the anchor stays, and if the candidate replaces it. */
  ifDiscarded: Knowledge;
  ifKept: Knowledge;
}

/** Whether a commit's value is on the good side of a fixed bound. */
export interface BoundCheck {
  outcome: "yes" | "no" | "inconclusive";
  value: number;
  measurements: number;
}
