import type { StopCode } from "../../src/convergence/index.ts";
import { seededRandom } from "../../src/verdict/random.ts";

export const TURNS = 30;

type Between = (low: number, high: number) => number;
/** Given a source of whole numbers, the error at each turn from the one before. */
type Shape = (between: Between, start: number) => (previous: number, turn: number) => number;

const fall = (between: Between, error: number) => Math.max(0, error - Math.ceil((error * between(10, 60)) / 100));

/** Each shape of a count of failures, and the endings that are right for it. */
export const SHAPES: Record<string, { endings: StopCode[]; shape: Shape }> = {
  falling: { endings: ["target"], shape: (between) => (error) => fall(between, error) },
  "plateau, then falling": {
    endings: ["target"],
    shape: (between) => {
      const [from, length] = [between(1, 3), between(1, 3)];
      return (error, turn) => (turn >= from && turn < from + length ? error : fall(between, error));
    },
  },
  "long plateau, then falling": {
    endings: ["target"],
    shape: (between) => {
      const length = between(4, 6);
      return (error, turn) => (turn > 1 && turn <= 1 + length ? error : fall(between, error));
    },
  },
  "noisy, falling": {
    endings: ["target"],
    shape: (between, start) => {
      const rate = between(65, 85) / 100;
      return (_, turn) => Math.max(0, Math.round((start * rate ** turn * between(70, 130)) / 100));
    },
  },
  flat: {
    endings: ["stall"],
    shape: (between) => {
      const from = between(0, 3);
      return (error, turn) => (turn > from ? error : Math.max(1, fall(between, error)));
    },
  },
  "noisy, flat": {
    endings: ["stall", "oscillation", "divergence"],
    shape: (between, start) => () => Math.round((start * between(80, 120)) / 100),
  },
  oscillating: {
    endings: ["oscillation"],
    shape: (between, start) => {
      const swing = between(1, 4) * (between(0, 1) ? 1 : -1);
      return (_, turn) => start + (turn % 2) * swing;
    },
  },
  rising: {
    endings: ["divergence"],
    shape: (between) => {
      const from = between(0, 2);
      return (error, turn) => (turn > from ? error + between(1, 6) : Math.max(1, fall(between, error)));
    },
  },
};

/** The error at the start and after each of `TURNS` turns. */
export function trajectory(name: string, seed: number): number[] {
  const random = seededRandom(Object.keys(SHAPES).indexOf(name), seed);
  const between: Between = (low, high) => low + Math.floor(random() * (high - low + 1));
  const errors = [between(8, 60)];
  const next = SHAPES[name].shape(between, errors[0]);
  for (let turn = 1; turn <= TURNS; turn++) errors.push(next(errors[turn - 1], turn));
  return errors;
}
