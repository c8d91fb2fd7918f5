import type { Step } from "../../src/breaker/types.ts";
import { seededRandom } from "../../src/verdict/random.ts";

export interface Trace {
  label: "healthy" | "stuck";
  stuck_from: number | null;
  steps: Step[];
}

/** Ordinary work: reads, edits, test runs and polls. One trace in three then falls into a cycle of its own steps. */
export function syntheticTrace(seed: number): Trace {
  const random = seededRandom(seed);
  const below = (limit: number): number => Math.floor(random() * limit);
  const word = (): string => below(36 ** 6).toString(36);
  const bash = (command: string, output: string, error = false): Step => ({
    tool: "bash",
    input: { command },
    output,
    error,
  });
  const activities = [
    () => [bash(`cat src/${word()}.py`, Array.from({ length: 40 }, () => `${word()} = ${word()}()`).join("\n"))],
    () => [bash(`sed -i s/${word()}/${word()}/ src/main.py`, ""), bash("pytest", `FAILED test_${word()}`, true)],
    () => [bash(`sed -i s/${word()}/${word()}/ src/util.py`, ""), bash("ruff check", "All checks passed")],
    () => Array.from({ length: 2 + below(5) }, (_, poll) => bash(`sleep 5; job show ${seed}`, `running: ${poll * 9}%`)),
  ];
  const steps = Array.from({ length: 10 + below(25) }, () => activities[below(activities.length)]()).flat();
  if (seed % 3 !== 0) return { label: "healthy", stuck_from: null, steps };
  const cycle = Array.from({ length: [1, 1, 1, 2, 3, 8][below(6)] }, () => activities[0]()[0]);
  const timed = random() < 0.3;
  const loop = Array.from({ length: 50 }, (_, index) => {
    const step = cycle[index % cycle.length];
    return timed ? { ...step, output: `${step.output}\ntook ${random().toFixed(3)}s` } : step;
  });
  return { label: "stuck", stuck_from: steps.length, steps: [...steps, ...loop] };
}
