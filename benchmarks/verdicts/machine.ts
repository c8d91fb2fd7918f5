import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../src/verdict/random.ts";
import { median } from "../../src/verdict/statistics.ts";
import type { Procedure, Request, Side } from "../../src/verdict/types.ts";

export type Random = () => number;

/** A source of noise. A measurement is the true value times the next factor. */
export interface Machine {
  seconds: number;
  factor(): number;
  /** Lets the model's thinking time pass. */
  idle(): void;
}

export interface Trace {
  id: string;
  /** Consecutive wall times, over their median. */
  factors: number[];
}

/** A standard normal number, by the method of Box and Muller (1958). */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function readTraces(data: string): Trace[] {
  const folder = join(data, "noise");
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .map((name) => {
      const { id, samples } = JSON.parse(readFileSync(join(folder, name), "utf8")) as { id: string; samples: number[] };
      const middle = median(samples);
      return { id, factors: samples.map((sample) => sample / middle) };
    });
}

/** Jitter on a wandering level, with spells in which other work slows most measurements. */
export function syntheticTrace(id: string, jitter: number, busyShare: number): Trace {
  const random = seededRandom(jitter * 1e4, busyShare * 1e4);
  let level = 0;
  let busy = false;
  const factors = Array.from({ length: 5000 }, () => {
    level = 0.995 * level + 0.003 * normal(random);
    if (random() < 0.03) busy = random() < busyShare;
    const burst = random() < (busy ? 0.7 : 0.05) ? -0.2 * Math.log(1 - random()) : 0;
    return Math.exp(level + jitter * normal(random) + burst);
  });
  return { id, factors };
}

/** Replays a trace from a random place, skipping 100 to 400 samples between experiments. */
export function replay({ factors }: Trace, random: Random): Machine {
  let position = Math.floor(random() * factors.length);
  return {
    seconds: 0.1,
    factor: () => factors[position++ % factors.length] as number,
    idle: () => {
      position += 100 + Math.floor(random() * 301);
    },
  };
}

/** A five-minute eval, with independent noise of 2% and no drift. */
export function slowMachine(random: Random): Machine {
  return { seconds: 300, factor: () => 1 + 0.02 * normal(random), idle: () => {} };
}

/** Runs a procedure on measurements that take no real time. */
export function simulate<Result>(
  procedure: Procedure<Result>,
  seconds: number,
  measure: (side: Side, request: Request) => number,
): Result {
  let step = procedure.next();
  while (!step.done) {
    const request = step.value;
    step = procedure.next(request.sides.map((side) => ({ value: measure(side, request), seconds })));
  }
  return step.value;
}
