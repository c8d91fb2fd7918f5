import pLimit from "p-limit";
import type { LoadedPlan } from "../plan/load.ts";
import { approvedPlan, assertApproved } from "../plan/run-plan.ts";
import type { Plan } from "../plan/schema.ts";
import { startAwakeClock } from "../shell/awake-clock.ts";
import type { Digest } from "../store/digest.ts";
import type { Run } from "../store/run.ts";
import { readStanding, type Standing, updateState } from "../store/standing.ts";
import { monotonicSeconds, type State } from "../store/state.ts";
import type { Bench } from "./bench.ts";
import { localBench } from "./local-bench.ts";
import { withBaseline } from "./select.ts";

/** Where the clock does not halt in sleep, a longer wait for the model is taken to be sleep. */
const LONGEST_TURN_SECONDS = 1800;

export interface EngineOptions {
  progress(text: string): void;
  /** Ends the commands under way. */
  signal?: AbortSignal;
  bench?: Bench;
}

/** One run, open for work. Only the holder of the run's lock has one. */
export class Engine {
  readonly run: Run;
  readonly loaded: LoadedPlan;
  readonly plan: Plan;
  readonly bench: Bench;
  readonly progress: (text: string) => void;
  readonly signal: AbortSignal | undefined;
  /** Runs one piece of work at a time, so that lanes take turns at the ledger and the anchor. Not re-entrant. */
  readonly inTurn = pLimit(1);
  private readonly clock = startAwakeClock();
  private counted: number | undefined;

  /** Throws unless the run's plan is approved. */
  constructor(run: Run, { progress, signal, bench }: EngineOptions) {
    this.run = run;
    this.loaded = approvedPlan(run);
    this.plan = this.loaded.plan;
    this.progress = progress;
    this.signal = signal;
    const authorise = (): void => assertApproved(run, this.loaded);
    this.bench = bench ?? localBench({ owner: run, plan: this.plan, source: run.root, progress, signal, authorise });
  }

  standing(): Standing & { digest: Digest } {
    return withBaseline(readStanding(this.run));
  }

  /** Changes the state, and counts the working time since the last change. */
  update(change: (standing: Standing) => Partial<State> | undefined = () => ({})): State {
    return updateState(this.run, (standing) => {
      const { state } = standing;
      const [now, awake] = [monotonicSeconds(), this.clock.seconds()];
      const turn = Math.min(Math.max(0, now - state.counted_at), LONGEST_TURN_SECONDS);
      const spent = this.counted === undefined ? turn : awake - this.counted;
      this.counted = awake;
      const elapsed = state.state === "running" ? Number((state.elapsed + spent).toFixed(3)) : state.elapsed;
      return { elapsed, counted_at: now, ...change(standing) };
    });
  }
}
