import * as z from "zod";
import { toText } from "../breaker/text.ts";
import type { Step } from "./types.ts";

/** As milliseconds this is 1973, and as seconds the year 5138. */
const FIRST_MILLISECOND = 1e11;
/** How loggers spell "no error". */
const NO_ERROR = /^(?:false|0|no|none|null|nil|)$/i;

const optional = <S extends z.ZodType>(schema: S) =>
  z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());
const number = z.union([z.number(), z.string().transform(Number).pipe(z.number())], "expected a number");
const time = z.union(
  [
    // Python's time.time() gives seconds. A small number counts from the run's start, in milliseconds.
    number.transform((at) => (at >= FIRST_MILLISECOND / 1000 && at < FIRST_MILLISECOND ? at * 1000 : at)),
    z.string().transform(Date.parse).pipe(z.number()),
  ],
  "expected an ISO time, or a Unix time in seconds or milliseconds",
);

const stepSchema = z.object({
  tool: z.string(),
  input: z.unknown().optional(),
  output: z.unknown().optional(),
  error: z.unknown().optional(),
  agent: optional(z.union([z.string(), z.number().transform(String)], "expected a name")),
  role: optional(z.string()),
  at: optional(time),
  tokens: optional(number),
  cost: optional(number),
});

/** One line of a trace as a step. */
export function traceStep(entry: object, fail: (cause: string) => never): Step {
  const parsed = stepSchema.safeParse(
    Object.fromEntries(Object.entries(entry).map(([key, value]) => [key.trim().toLowerCase(), value])),
  );
  if (!parsed.success)
    return fail(parsed.error.issues.map(({ path, message }) => `"${path.join(".")}": ${message}`).join("; "));
  const { error, output, ...step } = parsed.data;
  const said = toText(error).trim();
  const failed = !NO_ERROR.test(said);
  // Many loggers put the message itself in `error`.
  return { ...step, error: failed, output: failed && !/^(?:true|1|yes)$/i.test(said) ? [output, error] : output };
}
