import { median } from "./statistics.ts";

/** The true leads that are entertained, in units of the typical size of those seen: none, and 0.15 to 4 either way. */
const GAINS = Array.from({ length: 9 }, (_, step) => 0.15 * (4 / 0.15) ** (step / 8));

/** Half of all candidates are expected to change nothing, and small changes to be commoner than large ones. */
const PRIORS = [
  { shift: 0, prior: 0.5 },
  ...[...GAINS, ...GAINS.map((gain) => -gain)].map((shift) => ({
    shift,
    prior: (0.25 * Math.abs(shift) ** -0.5) / total(GAINS.map((gain) => gain ** -0.5)),
  })),
];

/** The widths of noise that are entertained, and the chance at each pair that a quiet or busy spell begins. */
const WIDTHS = [0.1, 0.25, 0.55, 1.1, 2.2, 5];
const SPELL_CHANCE = 0.01;

/** Leads further out than this are all just bursts. */
const FURTHEST = 100;

/**
 * A Bayesian forecast of the next lead, over a grid of true leads and widths of noise. It only chooses the stakes
 * and when to give up, so where it is wrong a gain may be missed, but false keeps become no likelier.
 */
export class Forecast {
  private readonly leads: number[] = [];
  private beliefs: { shift: number; byWidth: number[] }[] = [];
  /** The sum of all beliefs, which each update divides out. */
  private mass = 1;
  /** How many leads there were when the grid was last fitted. */
  private scaledAt = 0;
  /** The typical size of a lead, in the metric's unit. */
  unit = 0;

  /**
   * Learns from a lead, and returns the factor by which a bet on its sign multiplies the stake. The bet is Kelly's
   * (1956): given the lead's size, it backs each sign by its forecast chance if the candidate is truly ahead. The
   * factors for a lead and for its opposite average to 1, so the bet is fair when both are as likely.
   */
  observe(lead: number): number {
    if (lead === 0) return 1;
    this.leads.push(lead);
    if (this.leads.length >= 1.5 * this.scaledAt) this.rescale();
    return this.update(lead);
  }

  /** The expected true lead, in units of `unit`, less the part that is too faint to be shown in reasonable time. */
  prospect(): number {
    let sum = 0;
    for (const { shift, byWidth } of this.beliefs) {
      if (shift > 0) sum += total(byWidth) * shift * Math.min(1, 4 * shift ** 2);
    }
    return sum / this.mass;
  }

  /** Fits the grid to the sizes seen, and learns again from all but the latest lead, whose sign is still to be bet on. */
  private rescale(): void {
    this.scaledAt = this.leads.length;
    this.unit = median(this.leads.map(Math.abs));
    this.beliefs = PRIORS.map(({ shift, prior }) => ({ shift, byWidth: WIDTHS.map(() => prior / WIDTHS.length) }));
    this.mass = 1;
    for (const lead of this.leads.slice(0, -1)) this.update(lead);
  }

  private update(lead: number): number {
    const seen = Math.max(-FURTHEST, Math.min(FURTHEST, lead / this.unit));
    const scale = 1 / this.mass;
    this.mass = 0;
    let forSeen = 0;
    let forOpposite = 0;
    for (const { shift, byWidth } of this.beliefs) {
      for (let index = 0; index < WIDTHS.length; index++) {
        const width = WIDTHS[index] as number;
        const belief = (byWidth[index] as number) * scale;
        byWidth[index] = belief * density(seen - shift, width);
        if (shift > 0) forOpposite += belief * density(-seen - shift, width);
      }
      const sum = total(byWidth);
      this.mass += sum;
      if (shift > 0) forSeen += sum;
      for (let index = 0; index < WIDTHS.length; index++) {
        byWidth[index] = (byWidth[index] as number) * (1 - SPELL_CHANCE) + (sum * SPELL_CHANCE) / WIDTHS.length;
      }
    }
    return forSeen > 0 ? (2 * forSeen) / (forSeen + forOpposite) : 1;
  }
}

/** A bell with the heavy tails of Student's t on 5 degrees of freedom, up to a constant that cancels. */
function density(distance: number, width: number): number {
  const base = 1 + (distance * distance) / (5 * width * width);
  return 1 / (base * base * base * width);
}

function total(weights: readonly number[]): number {
  return weights.reduce((sum, weight) => sum + weight, 0);
}
