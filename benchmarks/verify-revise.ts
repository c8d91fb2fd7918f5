// The monitor beside fixed caps, on seeded verify-revise trajectories: npx tsx benchmarks/verify-revise.ts
import { createMonitor, type MonitorOptions } from "../src/convergence/index.ts";
import { estimate } from "./convergence/estimate.ts";
import { SHAPES, TURNS, trajectory } from "./convergence/trajectories.ts";

const RUNS = 1000;

/** A fixed cap also stops at the target, as any loop does. */
const RULES: Record<string, MonitorOptions> = {
  "cap of 5": { preset: "off", maxSteps: 5 },
  "cap of 10": { preset: "off", maxSteps: 10 },
  [`cap of ${TURNS}`]: { preset: "off" },
  thrifty: { preset: "thrifty" },
  balanced: { preset: "balanced" },
  thorough: { preset: "thorough" },
};

function endOf(errors: number[], options: MonitorOptions) {
  const monitor = createMonitor({ maxSteps: TURNS, ...options });
  let reading = monitor.observe(errors[0]);
  while (!reading.stop) reading = monitor.observe(errors[reading.step + 1]);
  return { ...reading, removed: 1 - reading.best.value / errors[0] };
}

function table(title: string, cell: (ends: ReturnType<typeof endOf>[], shape: string) => string): void {
  const rows = Object.keys(SHAPES).map((shape) => {
    const trajectories = Array.from({ length: RUNS }, (_, seed) => trajectory(shape, seed));
    const cells = Object.entries(RULES).map(([name, options]) => {
      const ends = trajectories.map((errors) => endOf(errors, options));
      return [name, cell(ends, shape)];
    });
    return [shape, Object.fromEntries(cells)];
  });
  console.log(title);
  console.table(Object.fromEntries(rows));
}

console.log(`${RUNS} seeded synthetic trajectories of each shape; 95% intervals`);
table("Ended for the right reason, %", (ends, shape) => {
  const right = ends.map(({ code }) => Number(SHAPES[shape].endings.some((ending) => ending === code)));
  return estimate(right, 1, 100);
});
table("Turns spent", (ends) => {
  const turns = ends.map(({ step }) => step);
  return estimate(turns, 1);
});
table("Error removed at the best turn, %", (ends) => {
  const shares = ends.map(({ removed }) => removed);
  return estimate(shares, 1, 100);
});
