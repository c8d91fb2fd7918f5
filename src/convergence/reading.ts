import type { Direction, Kind, Preset } from "../../lib/monitor.cjs";
import { improvement } from "../verdict/change.ts";

export type { Point, Preset, Reading, State } from "../../lib/monitor.cjs";

export const PRESETS = ["thorough", "balanced", "thrifty", "off"] as const satisfies Preset[];
export const KINDS = ["verify-revise", "optimisation"] as const satisfies Kind[];

/** Whether `to` is better than `from` by at least `noiseFloor`, a fraction of `from`. */
export function isProgress(from: number, to: number, direction: Direction, noiseFloor: number): boolean {
  const gain = improvement(direction, from, to);
  return gain > 0 && gain >= noiseFloor * Math.abs(from);
}

export function meetsTarget(value: number, target: number | undefined, direction: Direction): boolean {
  return target !== undefined && improvement(direction, target, value) >= 0;
}
