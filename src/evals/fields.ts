import * as z from "zod";

export const text = z
  .string()
  .trim()
  .min(1, "is empty")
  .refine((written) => !written.includes("\0"), "holds a NUL character, which no command or path can");

export const LONGEST_PATTERN = 2000;

export const globs = z.preprocess(
  (written) => (typeof written === "string" ? [written] : written),
  z.array(text).min(1),
);

export const regex = z
  .string()
  .min(1, "is empty")
  .max(LONGEST_PATTERN, { abort: true })
  .superRefine((source, context) => {
    try {
      new RegExp(source);
    } catch (error) {
      context.addIssue({ code: "custom", message: (error as Error).message });
    }
  });

/** A file that a command writes: in the checkout, or under `$TMPDIR/`. */
export const reportPath = text.refine(
  (path) => !/^[/~]|(^|\/)\.\.(\/|$)/.test(path),
  'expected a path inside the checkout, such as "coverage/lcov.info", or one that begins with "$TMPDIR/"',
);

/** "10%" or 0.1. A bare 10 could mean either 10% or 1000%, so it is refused. */
export const fraction = z.union([z.number(), z.string()]).transform((written, context): number => {
  if (typeof written === "number" && written >= 0 && written < 1) return written;
  const percent = /^\s*(\d+(?:\.\d+)?)\s*%\s*$/.exec(String(written))?.[1];
  if (percent !== undefined) return Number(percent) / 100;
  const message = `expected a percentage such as "10%", or a fraction below 1, but got ${JSON.stringify(written)}`;
  context.addIssue({ code: "custom", message });
  return z.NEVER;
});
