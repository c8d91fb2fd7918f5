import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { addUsage, setWaiting } from "../loop/control.ts";
import type { Engine } from "../loop/engine.ts";
import type { Lane } from "../loop/lane.ts";
import { review } from "../loop/review.ts";
import { limitsOf, reachedLimit } from "../loop/stop-rule.ts";
import { readRunPlan } from "../plan/run-plan.ts";
import { appendJournal, markdownText } from "../store/journal.ts";
import { poll } from "../store/lock.ts";
import type { Usage } from "./agent.ts";

/** A lane, and what its agent is about. */
export interface Seat {
  number: number;
  lane: Lane;
  doing: string;
  since: number;
  /** Its idea, once the agent has named it. */
  trying?: string;
  /** The lane was reset and set up by its last experiment, and no agent has been in it since. */
  clean?: boolean;
}

/** Where a driver shows its work. */
export interface Audience {
  /** A line that stays: a verdict or a notice. */
  say(text: string): void;
  /** What is going on now. `activity` is the work that belongs to no lane, such as the baseline. */
  show(seats: readonly Seat[], activity: string): void;
}

/** What the lanes of one engine share: the room under the limits, and the moment to stop. */
export class Crew {
  readonly engine: Engine;
  readonly seats: Seat[];
  readonly audience: Audience;
  private readonly halter = new AbortController();
  private readonly reviewing = pLimit(1);
  private underWay = 0;

  constructor(engine: Engine, seats: Seat[], audience: Audience) {
    this.engine = engine;
    this.seats = seats;
    this.audience = audience;
    setMaxListeners(0, this.halted);
  }

  /** Fires when agents should stop thinking. A change that is already made is still measured. */
  get halted(): AbortSignal {
    return this.halter.signal;
  }

  halt(): void {
    this.halter.abort();
  }

  /** Runs one turn, once it could not take the run past its limit on experiments. Undefined if halted first. */
  async admit<T>(turn: () => Promise<T>): Promise<T | undefined> {
    const admitted = await poll(() => {
      const { state } = this.engine.standing();
      if (this.halted.aborted || state.state !== "running") return false;
      if (state.experiments + this.underWay >= limitsOf(this.engine.plan, state).experiments) return undefined;
      this.underWay++;
      return true;
    });
    if (!admitted) return undefined;
    return turn().finally(() => this.underWay--);
  }

  /** Halts if the run should end, or its plan has changed. One at a time, so that a target gets one check. */
  async review(): Promise<void> {
    const { engine } = this;
    const amended = readRunPlan(engine.run).hash !== engine.loaded.hash;
    if (amended || (await this.reviewing(async () => !this.halted.aborted && review(engine)))) this.halt();
  }

  spend(usage: Usage): void {
    const { run, plan } = this.engine;
    const state = addUsage(run, usage);
    // The model answers again, though its turn may last long yet.
    if (state.waiting && usage.tokens) setWaiting(run, null);
    if (reachedLimit(plan, state)) this.halt();
  }

  /** The dollars that are left, if they are limited. */
  dollarsLeft(): number | undefined {
    const { state } = this.engine.standing();
    const { dollars } = limitsOf(this.engine.plan, state);
    return dollars && Math.max(0, dollars - state.dollars);
  }

  othersThan(seat: Seat): string[] {
    return this.seats.flatMap((other) => (other !== seat && other.trying) || []);
  }

  note(text: string): void {
    this.audience.say(text);
    appendJournal(this.engine.run, markdownText(text));
  }
}
