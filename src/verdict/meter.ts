import { seededRandom } from "./random.ts";
import type { Procedure, Settings, Side } from "./types.ts";

/** With no budget in the plan, a procedure has ten minutes, or this many measurements if they take longer. */
const DEFAULT_BUDGET = { seconds: 600, measurements: 24 };

/** Each purpose draws its own seeds, so that a confirmation never repeats the seeds that chose the winner. */
const PURPOSES = ["calibrate", "compare", "no-worse", "estimate", "bound", "votes"] as const;

export interface Pair extends Record<Side, number> {
  swapped: boolean;
}

/** How many measurements, of `seconds` each, fit in the budget. */
export function affordable(settings: Settings, seconds: number): number {
  if (settings.budget !== undefined) return seconds > 0 ? Math.floor(settings.budget / seconds) : Infinity;
  return Math.max(Math.floor(DEFAULT_BUDGET.seconds / seconds), DEFAULT_BUDGET.measurements);
}

/** Placements in the order ABBA, which keeps them balanced with half the trades of strict alternation. */
export function alternating(index: number): boolean {
  return index % 4 === 1 || index % 4 === 2;
}

/** Asks for one procedure's measurements, and keeps their values and their cost. */
export class Meter {
  readonly pairs: Pair[] = [];
  readonly values: Record<Side, number[]> = { anchor: [], candidate: [] };
  private readonly spent: Record<Side, number> = { anchor: 0, candidate: 0 };
  private readonly settings: Settings;
  private readonly random: () => number;

  constructor(settings: Settings, purpose: (typeof PURPOSES)[number], round = 0) {
    this.settings = settings;
    this.random = seededRandom(settings.seed, PURPOSES.indexOf(purpose), round);
  }

  get measurements(): number {
    return this.values.anchor.length + this.values.candidate.length;
  }

  /** The mean cost of a measurement so far. */
  get seconds(): number {
    return (this.spent.anchor + this.spent.candidate) / (this.measurements || 1);
  }

  /** The mean cost of measuring one side, if it has been measured. */
  secondsOf(side: Side): number | undefined {
    return this.values[side].length > 0 ? this.spent[side] / this.values[side].length : undefined;
  }

  /** How many more measurements fit in the budget, at the cost of those so far. */
  get remaining(): number {
    return affordable(this.settings, this.seconds) - this.measurements;
  }

  placed(swapped: boolean): Pair[] {
    return this.pairs.filter((pair) => pair.swapped === swapped);
  }

  /** Both sides on one fresh seed. A coin picks the order, which is what makes the paired test exact. */
  *pair(swapped: boolean): Procedure<Pair> {
    yield* this.take(this.random() < 0.5 ? ["anchor", "candidate"] : ["candidate", "anchor"], swapped);
    const pair = { anchor: this.latest("anchor"), candidate: this.latest("candidate"), swapped };
    this.pairs.push(pair);
    return pair;
  }

  *single(side: Side, swapped: boolean): Procedure<number> {
    yield* this.take([side], swapped);
    return this.latest(side);
  }

  private latest(side: Side): number {
    return this.values[side].at(-1) as number;
  }

  private *take(sides: Side[], swapped: boolean): Procedure<void> {
    const samples = yield { sides, swapped, seed: 1 + Math.floor(this.random() * (2 ** 31 - 1)) };
    for (const [index, side] of sides.entries()) {
      const sample = samples[index];
      if (!sample) throw new Error(`Asked for ${sides.length} samples and got ${samples.length}.`);
      this.values[side].push(sample.value);
      this.spent[side] += sample.seconds;
    }
  }
}
