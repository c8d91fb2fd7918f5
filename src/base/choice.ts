import * as z from "zod";

/** One of some fixed words, in any letter case. */
export function choice<const Words extends readonly [string, ...string[]]>(words: Words) {
  return z.preprocess((word) => (typeof word === "string" ? word.trim().toLowerCase() : word), z.enum(words));
}
