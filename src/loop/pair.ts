import { randomInt } from "node:crypto";
import type { Failed, Observed } from "../evals/types.ts";
import { drive } from "../verdict/drive.ts";
import type { Direction, Procedure, Request, Settings, Side } from "../verdict/types.ts";
import type { Station, Step } from "./bench.ts";
import type { Engine } from "./engine.ts";
import { Evidence } from "./evidence.ts";

export function freshSeed(): number {
  return randomInt(1, 2 ** 31 - 1);
}

/** A command failed, so that there is no observation. */
export class Breakdown extends Error {
  readonly step: Step;
  readonly side: Side;
  readonly request: Request;
  readonly failure: Failed;

  constructor(name: string, step: Step, side: Side, request: Request, failure: Failed) {
    super(`${name} ${failure.reason}`);
    this.step = step;
    this.side = side;
    this.request = request;
    this.failure = failure;
  }
}

export interface PairOptions {
  anchor: string;
  candidate: string;
  base: string;
  timed: boolean;
  evidence?: Evidence;
  /** Seconds after which a command is ended, if that is sooner than its own timeout. */
  timeout?: number;
  /** The last observation of each step on each commit. */
  seen?: Map<string, Observed>;
}

/** Broken code may loop for ever, so it gets a few times what the sound code took. */
const PATIENCE = { times: 5, seconds: 10 };

/** Two commits on a station, and the evidence gathered about them. */
export class Pair {
  readonly engine: Engine;
  readonly station: Station;
  readonly commits: Record<Side, string>;
  readonly base: string;
  readonly timed: boolean;
  readonly evidence: Evidence;
  /** The anchor's checkout until the two are swapped: wherever saves a build. */
  private readonly home: number;
  private readonly timeout: number | undefined;
  private readonly seen: Map<string, Observed>;

  constructor(engine: Engine, station: Station, options: PairOptions) {
    const { anchor, candidate, base, timed, evidence } = options;
    this.timeout = options.timeout;
    this.seen = options.seen ?? new Map();
    this.engine = engine;
    this.station = station;
    this.commits = { anchor, candidate };
    this.base = base;
    this.timed = timed;
    this.evidence = evidence ?? new Evidence();
    this.home = station.slotOf(anchor) ?? 1 - (station.slotOf(candidate) ?? 1);
  }

  /** The same station and evidence, with another commit on either side. */
  with(commits: Partial<Record<Side, string>>): Pair {
    const { base, timed, evidence, seen } = this;
    return new Pair(this.engine, this.station, { ...this.commits, ...commits, base, timed, evidence, seen });
  }

  /** As `with`, for a side check that leaves no evidence. For code broken on purpose, give the `usual` seconds. */
  aside(commits: Partial<Record<Side, string>>, usual?: number): Pair {
    const { base, timed } = this;
    const timeout = usual === undefined ? undefined : usual * PATIENCE.times + PATIENCE.seconds;
    return new Pair(this.engine, this.station, { ...this.commits, ...commits, base, timed, timeout });
  }

  /** The last observation of a step on one side, or a new one. Throws a `Breakdown` if the command fails. */
  async latest(step: Step, side: Side, seed = freshSeed()): Promise<Observed> {
    const known = this.seen.get(`${step} ${this.commits[side]}`);
    return known ?? ((await this.observe(step, { sides: [side], swapped: false, seed }))[0] as Observed);
  }

  settings(direction: Direction): Settings {
    const { budget } = this.engine.plan.metric;
    return { direction, budget, seed: freshSeed(), pairsOnly: this.engine.bench.pairsOnly };
  }

  /** One observation for each side asked for. Throws a `Breakdown` if a command fails. */
  async observe(step: Step, request: Request): Promise<Observed[]> {
    const { sides, seed } = request;
    const { base, timed, timeout } = this;
    const runs = sides.map((side) => ({ commit: this.commits[side], slot: this.slotOf(side, request) }));
    const observations = await this.station.measure({ step, runs, seed, base, timed, timeout });
    for (const [index, side] of sides.entries()) {
      const observation = observations[index];
      if (!observation) continue;
      const failed = !observation.ok && observation;
      const what = failed && (failed.code === "setup" || failed.code === "build") ? "build" : step;
      const name = failed && failed.code === "setup" ? "Set-up" : this.nameOf(what);
      // The model can read the log, and the held-out figures stay unseen until the finish.
      if (step !== "holdout")
        this.evidence.write(`${name}, ${side}${failed ? `: ${failed.reason}` : ""}`, observation.output);
      if (failed) throw new Breakdown(name, what, side, request, failed);
      this.seen.set(`${step} ${this.commits[side]}`, observation as Observed);
    }
    return observations as Observed[];
  }

  /** Runs a step once on one side: the `Breakdown` if it failed. */
  async attempt(step: Step, side: Side, request: Partial<Request> = {}): Promise<Observed | Breakdown> {
    try {
      const [observed] = await this.observe(step, { swapped: false, seed: freshSeed(), ...request, sides: [side] });
      return observed as Observed;
    } catch (error) {
      if (error instanceof Breakdown) return error;
      throw error;
    }
  }

  /** Takes the measurements that a decision asks for. Throws a `Breakdown` if a command fails. */
  decide<Result>(step: Step, procedure: Procedure<Result>): Promise<Result> {
    let taken = 0;
    return drive(procedure, async (request) => {
      this.engine.progress(`${this.nameOf(step)}: measurement ${taken + 1}`);
      const observations = await this.observe(step, request);
      taken += observations.length;
      return request.sides.map((side, index) => {
        const { value, seconds, extras } = observations[index] as Observed;
        const sample = { value: value as number, seconds };
        if (step !== "metric") return sample;
        this.evidence.details.samples.push({ side, slot: this.slotOf(side, request), seed: request.seed, ...sample });
        if (side === "candidate") this.evidence.details.extras = extras;
        return sample;
      });
    });
  }

  nameOf(step: Step): string {
    if (typeof step === "number") return `The guard "${this.engine.plan.guards[step]?.name}"`;
    return { build: "The build", metric: "The metric", holdout: "The held-out command", profile: "The profile" }[step];
  }

  private slotOf(side: Side, { swapped }: Request): number {
    return (side === "anchor") === swapped ? 1 - this.home : this.home;
  }
}
