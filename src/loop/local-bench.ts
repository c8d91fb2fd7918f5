import pLimit from "p-limit";
import { Checkout, type CheckoutOptions } from "../checkouts/checkout.ts";
import { claimCheckouts, type Owner, withScratch } from "../checkouts/places.ts";
import { runStep } from "../checkouts/setup.ts";
import { observe } from "../evals/observe.ts";
import type { EvalSpec } from "../evals/schema.ts";
import type { Observation } from "../evals/types.ts";
import { WITHOUT_GIT_CONTEXT } from "../git/git.ts";
import type { Plan } from "../plan/schema.ts";
import { withMachineLock } from "../store/machine-lock.ts";
import type { Bench, Order, Station, Step } from "./bench.ts";

/** A command that freezes the machine, as by filling its memory, looks like a sleep every time. */
const MOST_SLEEPS = 3;
const FROZE = { ok: false, code: "timeout", reason: "froze the machine each time that it ran" } as const;

export interface LocalBenchOptions extends CheckoutOptions {
  owner: Owner;
  /** Throws unless the plan's commands may still run. Asked before each order. */
  authorise(): void;
}

/** The eval that a step runs. The held-out command is read as the metric is. */
function specOf(plan: Plan, step: Step): EvalSpec | undefined {
  if (typeof step === "number") return plan.guards[step];
  if (step === "holdout") return { ...plan.metric, command: plan.holdout } as EvalSpec;
  return step === "metric" ? plan.metric : undefined;
}

/** Measures in two checkouts on this machine, for one experiment at a time. */
export function localBench(options: LocalBenchOptions): Bench {
  const oneAtATime = pLimit(1);
  let station: Station | undefined;
  const lease: Bench["lease"] = (work) => {
    station ??= localStation(options);
    return oneAtATime(work, station);
  };
  return { pairsOnly: false, lease };
}

function localStation(options: LocalBenchOptions): Station {
  const { owner, plan, source, progress, signal } = options;
  const [first, second] = claimCheckouts(owner);
  const checkouts = [new Checkout(first, options), new Checkout(second, options)] as const;
  const at = (slot: number): Checkout => checkouts[slot === 0 ? 0 : 1];

  const runOnce = (
    { step, seed, base, timeout = Infinity }: Order,
    commit: string,
    cwd: string,
  ): Promise<Observation> => {
    const spec = specOf(plan, step);
    return withScratch(owner, (TMPDIR) => {
      const env = { ...WITHOUT_GIT_CONTEXT, DEEPLOOP_SEED: String(seed), TMPDIR };
      if (!spec) return runStep("profile", cwd, plan, signal, env);
      return observe({ ...spec, timeout: Math.min(spec.timeout, timeout) }, { cwd, commit, base, env, signal });
    });
  };

  const carryOut = async (order: Order, sleeps = 0): Promise<(Observation | null)[]> => {
    options.authorise();
    const observations: (Observation | null)[] = order.runs.map(() => null);
    const inTurn = pLimit(1);
    // Neither may still be at work when the other's failure is reported.
    const placed = await Promise.allSettled(order.runs.map(({ commit, slot }) => at(slot).place(commit, inTurn)));
    for (const [index, result] of placed.entries()) {
      if (result.status === "rejected") throw result.reason;
      const built = result.value;
      signal?.throwIfAborted();
      if (!built.ok || order.step === "build") observations[index] = built;
      if (!built.ok) return observations;
    }
    if (order.step === "build") return observations;
    for (const [index, { commit, slot }] of order.runs.entries()) {
      const observation = await at(slot).use((cwd) => runOnce(order, commit, cwd));
      signal?.throwIfAborted();
      if (observation.slept && sleeps < MOST_SLEEPS) return carryOut(order, sleeps + 1);
      observations[index] = observation.slept ? { ...observation, ...FROZE } : observation;
      if (!observation.ok || observation.slept) break;
    }
    return observations;
  };

  const onWait = (ahead: string): void => progress(`Waiting for ${ahead} to finish a timed measurement`);
  return {
    measure: (order) =>
      order.timed ? withMachineLock(`"${owner.tag}" in ${source}`, onWait, () => carryOut(order)) : carryOut(order),
    slotOf: (commit) => [0, 1].find((slot) => at(slot).holds(commit)),
  };
}
