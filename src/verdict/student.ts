import { createRequire } from "node:module";

interface Distributions {
  studentt: { inv(probability: number, freedom: number): number };
}

let library: Distributions | undefined;
const known = new Map<string, number>();

/** The value that Student's t exceeds with probability `tail`. */
export function studentCritical(tail: number, freedom: number): number {
  const whole = Math.max(1, Math.floor(freedom));
  const key = `${tail} ${whole}`;
  let critical = known.get(key);
  if (critical === undefined) {
    // Loaded on first use, because a deterministic metric never needs it.
    library ??= createRequire(import.meta.url)("jstat") as Distributions;
    critical = library.studentt.inv(1 - tail, whole);
    known.set(key, critical);
  }
  return critical;
}
