import { type Preset, read } from "../convergence/optimisation.ts";
import { meetsTarget } from "../convergence/reading.ts";
import type { Experiment, History } from "./history.ts";

/** Where the monitor would have stopped a run, with what that saves and misses. */
export interface Replay {
  preset: Preset;
  /** Experiments run before the monitor stops; null if it never does. */
  stop_at: number | null;
  code: "target" | "stall" | null;
  /** The monitor's reading at the stop, or else after the last experiment. */
  reason: string;
  /** The best value by then. */
  best: number;
  /** Seconds and tokens are null where the ledger has none. */
  saved: { experiments: number; share: number; seconds: number | null; tokens: number | null };
  /** Later gains, and their share of the run's whole gain. */
  missed: { gains: number; share: number };
}

export function replay({ experiments, direction, baseline }: History, preset: Preset, target?: number): Replay {
  const readingAt = ({ progress, best }: Experiment) => {
    return read(progress, { preset, targetMet: meetsTarget(best, target, direction) });
  };
  const stop = experiments.findIndex((experiment) => readingAt(experiment).stop);
  const run = stop === -1 ? experiments.length : stop + 1;
  const [last, rest] = [experiments[run - 1], experiments.slice(run)];
  const reading = last && readingAt(last);
  const whole = experiments.at(-1)?.gained ?? 0;
  const sum = (key: "seconds" | "tokens"): number | null => {
    const known = experiments.some((experiment) => experiment[key] != null);
    return known ? rest.reduce((total, experiment) => total + (experiment[key] ?? 0), 0) : null;
  };
  return {
    preset,
    stop_at: stop === -1 ? null : run,
    code: stop === -1 ? null : reading?.state === "target met" ? "target" : "stall",
    reason: reading?.reason ?? "The ledger holds only a baseline.",
    best: last?.best ?? baseline,
    saved: {
      experiments: rest.length,
      share: rest.length / (experiments.length || 1),
      seconds: sum("seconds"),
      tokens: sum("tokens"),
    },
    missed: {
      gains: rest.filter(({ gained }, index) => gained > (experiments[run + index - 1]?.gained ?? 0)).length,
      share: whole > 0 ? Math.max(0, 1 - (last?.gained ?? 0) / whole) : 0,
    },
  };
}
