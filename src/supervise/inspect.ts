import { createReadStream, statSync } from "node:fs";
import * as z from "zod";
import { DeeploopError } from "../base/errors.ts";
import { Breaker } from "../breaker/breaker.ts";
import { MEBIBYTE } from "../store/files.ts";
import { excerptOf } from "./excerpts.ts";
import { type ClaudeEvent, transcriptReader } from "./transcript.ts";
import type { Alarm, Budget, Excerpt, Step } from "./types.ts";

const LONGEST_LINE = 64 * MEBIBYTE;
const EXPECTED = 'Expected a Claude Code transcript, or one {"tool", "input", "output", "error"} object a line.';

const optional = <S extends z.ZodType>(schema: S) => schema.nullish().transform((value) => value ?? undefined);
const stepSchema = z.object({
  tool: z.string(),
  input: z.unknown().optional(),
  output: z.unknown().optional(),
  error: z.unknown().optional(),
  agent: optional(z.coerce.string()),
  role: optional(z.string()),
  at: optional(z.coerce.date().transform((date) => date.getTime())),
  tokens: optional(z.number()),
  cost: optional(z.number()),
});

export interface Inspection {
  steps: number;
  /** Each with the step that raised it. */
  alarms: (Alarm & { excerpt: Excerpt })[];
}

/** Replays a transcript or a trace through layer 1, a line at a time, so its size does not matter. */
export async function inspect(file: string, budget: Budget = {}): Promise<Inspection> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw new DeeploopError("no_file", `${file} ${stats ? "is a folder" : "does not exist"}.`);
  const breaker = new Breaker({ budget });
  const readEvent = transcriptReader();
  const alarms: Inspection["alarms"] = [];
  let format: "trace" | "transcript" | undefined;
  let number = 0;
  const fail = (cause: string): never => {
    throw new DeeploopError("bad_trace", `${file}, line ${number}: ${cause}. ${EXPECTED}`);
  };
  for await (const line of linesOf(file)) {
    number++;
    if (line === "") continue;
    const entry = parseObject(line);
    // Claude Code leaves a cut line where it was killed, and while it writes.
    if (!entry && format === "transcript") continue;
    if (!entry) return fail("not a JSON object");
    format ??= isClaudeEvent(entry) ? "transcript" : "trace";
    if (format === "transcript" && entry.subtype === "compact_boundary") breaker.forget();
    for (const step of format === "transcript" ? readEvent(entry) : [traceStep(entry, fail)]) {
      const alarm = breaker.observe(step);
      if (alarm) alarms.push({ ...alarm, excerpt: excerptOf(step, alarm.step) });
    }
  }
  return { steps: breaker.usage.steps, alarms };
}

function isClaudeEvent(entry: ClaudeEvent): boolean {
  if (typeof entry.type !== "string" || "tool" in entry) return false;
  return ["message", "sessionId", "session_id", "uuid", "leafUuid", "messageId", "summary", "operation"].some(
    (key) => key in entry,
  );
}

function traceStep(entry: object, fail: (cause: string) => never): Step {
  const parsed = stepSchema.safeParse(
    Object.fromEntries(Object.entries(entry).map(([key, value]) => [key.toLowerCase(), value])),
  );
  if (!parsed.success)
    return fail(parsed.error.issues.map(({ path, message }) => `"${path.join(".")}": ${message}`).join("; "));
  const { error, output, ...step } = parsed.data;
  const failed = Boolean(error) && !/^(?:false|0)$/i.test(String(error));
  // Many loggers put the message itself in `error`.
  return { ...step, error: failed, output: failed && error !== true ? [output, error] : output };
}

function parseObject(line: string): ClaudeEvent | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

/** Trimmed lines. `readline` has no limit on a line, and from Node 22 also breaks at U+2028, which JSON may hold. */
async function* linesOf(file: string): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of createReadStream(file, { encoding: "utf8", highWaterMark: MEBIBYTE })) {
    const [first, ...others] = (chunk as string).split("\n");
    const lines = [rest + first, ...others];
    rest = String(lines.pop());
    if (rest.length > LONGEST_LINE)
      throw new DeeploopError("too_large", `${file} has a line of over 64 MiB, which is the limit.`);
    for (const line of lines) yield line.trim();
  }
  yield rest.trim();
}
