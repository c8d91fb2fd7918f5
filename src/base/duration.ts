import parseDuration from "parse-duration";
import * as z from "zod";

const SPELLING = /^(\s*\d+(\.\d+)?\s*[a-z]+)+\s*$/i;
const LONGEST_SECONDS = 24 * 86_400; // setTimeout overflows soon after.

/** A span of time as users write it ("90s", "10m", "1h 30m") or a number of seconds. Parses to seconds. */
export const duration = z.union([z.number(), z.string()]).transform((written, context): number => {
  const seconds = typeof written === "number" ? written : SPELLING.test(written) ? parseDuration(written, "s") : null;
  if (seconds !== null && seconds > 0 && seconds <= LONGEST_SECONDS) return seconds;
  const message = `expected a time of up to 24 days, such as "30s", "10m" or "8h", but got ${JSON.stringify(written)}`;
  context.addIssue({ code: "custom", message });
  return z.NEVER;
});
