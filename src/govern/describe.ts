import { formatValue, plural } from "../base/format.ts";
import type { GovernedTask } from "./tasks.ts";

export const ENDINGS = {
  target: "target met",
  stall: "stalled",
  oscillation: "oscillating",
  divergence: "diverging",
  limit: "at the cap on turns",
  user: "stopped by the user",
};
const TRAIL = 12;

/** The last few values: "error 5 → 3 → 3, target 0". */
export function describeTrail({ metric, turns, target }: GovernedTask): string {
  const values = turns.slice(-TRAIL).map(({ value }) => (value === null ? "?" : formatValue(value)));
  return `${metric} ${[...(turns.length > TRAIL ? ["…"] : []), ...values].join(" → ")}, target ${formatValue(target)}`;
}

/** Why a task ended, or where it stands. */
export function describeState(task: GovernedTask): string {
  const count = task.turns.length - 1;
  const state = task.code
    ? `ended after ${plural(count, "turn")}, ${ENDINGS[task.code]}`
    : `is at turn ${count} of at most ${task.max_turns}, ${task.turns.at(-1)?.state ?? "with no reading"}`;
  return `The governed task ${state} (${describeTrail(task)}). ${task.reason}`;
}

/** The best turn, and the way back to it if the last was worse. */
export function describeBest({ best, turns, metric }: GovernedTask): string {
  if (!best) return "There is no best turn yet.";
  const named = `The best is turn ${best.turn}${best.turn === 0 ? ", the start" : ""}, with ${metric} ${formatValue(best.value)}.`;
  if (turns.at(-1)?.value === best.value) return named;
  return `${named} \`deeploop govern restore\` goes back to it, and keeps the present files reachable.`;
}
