import type { Direction } from "../verdict/types.ts";

/** One vocabulary for optimisations and for verify-revise loops. */
export type State = "fast converging" | "converging" | "stalling" | "oscillating" | "diverging" | "target met";

export const PRESETS = ["thorough", "balanced", "thrifty", "off"] as const;

/** How patient the monitor is. With "off" it still reads the loop, but stops only at the target. */
export type Preset = (typeof PRESETS)[number];

export interface Point {
  /** 0 is the baseline. */
  step: number;
  value: number;
}

export interface Reading {
  state: State;
  /** One sentence. */
  reason: string;
  stop: boolean;
  /** The stop is a few gainless steps away: time for a different kind of idea. */
  nearStall: boolean;
  best: Point;
}

/** How much better `to` is than `from`, in the metric's own unit. */
export function improvement(from: number, to: number, direction: Direction): number {
  return direction === "lower" ? from - to : to - from;
}

/** Whether `to` is better than `from` by at least `noiseFloor`, a fraction of `from`. */
export function isProgress(from: number, to: number, direction: Direction, noiseFloor: number): boolean {
  const gain = improvement(from, to, direction);
  return gain > 0 && gain >= noiseFloor * Math.abs(from);
}

export function meetsTarget(value: number, target: number | undefined, direction: Direction): boolean {
  return target !== undefined && improvement(target, value, direction) >= 0;
}
