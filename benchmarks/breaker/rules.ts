// Each rule gives the steps at which it alarms, and starts afresh after each. The baselines are written from their
// projects' published rules; they are not those projects' code.
import { Breaker } from "../../src/breaker/breaker.ts";
import type { Step } from "../../src/breaker/types.ts";

export type Rule = (steps: Step[]) => number[];

const callOf = ({ tool, input }: Step): string => `${tool} ${JSON.stringify(input)}`;
const wholeOf = (step: Step): string => `${callOf(step)} ${JSON.stringify(step.output)}`;

function windowed<Key>(keyOf: (step: Step) => Key, loops: (keys: Key[]) => boolean): Rule {
  return (steps) => {
    let keys: Key[] = [];
    return steps.flatMap((step, index) => {
      keys.push(keyOf(step));
      if (!loops(keys)) return [];
      keys = [];
      return [index];
    });
  };
}

/** Whether the keys end in `rounds` rounds of a cycle of `period`. */
function cycles<Key>(keys: Key[], period: number, rounds: number, same = (a: Key, b: Key) => a === b): boolean {
  const tail = keys.slice(-period * rounds);
  return tail.length === period * rounds && tail.slice(period).every((key, index) => same(key, tail[index]));
}

function trigrams(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (let index = 0; index + 3 <= text.length; index++) {
    const gram = text.slice(index, index + 3);
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

function cosineAlike(a: Map<string, number>, b: Map<string, number>): boolean {
  const dot = (x: typeof a, y: typeof a) => [...x].reduce((sum, [gram, count]) => sum + count * (y.get(gram) ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) >= 0.86;
}

export const RULES: Record<string, Rule> = {
  "LoopGuard-style": windowed(
    (step) => trigrams(wholeOf(step)),
    (keys) => cycles(keys, 1, 3, cosineAlike) || cycles(keys, 2, 2, cosineAlike),
  ),
  "Gemini CLI": windowed(callOf, (keys) => [1, 2, 3, 4, 5].some((period) => cycles(keys, period, 5))),
  OpenHands: windowed(wholeOf, (keys) => cycles(keys, 1, 4) || cycles(keys, 2, 3)),
  deeploop(steps) {
    const breaker = new Breaker();
    return steps.flatMap((step) => breaker.observe(step)?.step ?? []);
  },
};
