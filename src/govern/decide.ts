import { plural } from "../base/format.ts";
import { createMonitor } from "../convergence/index.ts";
import { meetsTarget } from "../convergence/reading.ts";
import type { Goal } from "./goal.ts";
import type { GovernedTask, Turn } from "./tasks.ts";

export type Measured = Pick<Turn, "at" | "commit" | "verified"> & ({ value: number } | { value: null; cause: string });

/** The task after one more turn, and whether a few more without a gain will end it. */
export function withTurn(
  task: GovernedTask,
  { preset, patience }: Pick<Goal, "preset" | "patience">,
  measured: Measured,
): { task: GovernedTask; nearStall: boolean } {
  const { direction, target, max_turns } = task;
  const { at, commit, verified, value } = measured;
  const turn = task.turns.length;
  const monitor = createMonitor<number>({ direction, target, preset, patience });
  // A task may begin by writing the failing tests, so a start that is already on target is no mark to beat.
  const counts = (each: Pick<Turn, "turn" | "value">): each is { turn: number; value: number } => {
    return each.value !== null && !(each.turn === 0 && meetsTarget(each.value, target, direction));
  };
  const readings = [...task.turns, { turn, value }]
    .filter(counts)
    .map((each) => monitor.observe(each.value, each.turn));
  const reading = counts({ turn, value }) ? readings.at(-1) : undefined;
  const unread = measured.value === null ? `The verifier ${measured.cause}.` : "It starts on target.";
  const reason = reading?.reason ?? unread;

  const capped = !reading?.stop && turn >= max_turns;
  const code = capped ? "limit" : (reading?.code ?? null);
  const best = readings.length > 0 ? { turn: monitor.best().attempt, value: monitor.best().value } : null;
  const next: GovernedTask = {
    ...task,
    state: code ? "finished" : "running",
    code,
    reason: capped ? `${reason} That was the last of ${plural(max_turns, "turn")} allowed.` : reason,
    turns: [...task.turns, { turn, at, commit, verified, value, state: reading?.state ?? null, reason }],
    best,
  };
  return { task: next, nearStall: reading?.nearStall ?? false };
}
