import { createReadStream, statSync } from "node:fs";
import { DeeploopError } from "../base/errors.ts";
import { oneLine } from "../base/format.ts";
import { Breaker } from "../breaker/breaker.ts";
import { MEBIBYTE } from "../store/files.ts";
import { linesOf } from "../syntax/lines.ts";
import { DEEPEST, nestsTooDeeply } from "../syntax/nesting.ts";
import { excerptOf } from "./excerpts.ts";
import { traceStep } from "./trace.ts";
import { type ClaudeEvent, isClaudeEvent, transcriptReader } from "./transcript.ts";
import type { Alarm, Budget, Excerpt } from "./types.ts";

const LONGEST_LINE = 64 * MEBIBYTE;
const EXPECTED = 'Expected a Claude Code transcript, or one {"tool", "input", "output", "error"} object a line.';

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
  const stream = createReadStream(file, { highWaterMark: MEBIBYTE });
  for await (const { number, line } of linesOf(stream, file, LONGEST_LINE)) {
    const fail = (cause: string): never => {
      throw new DeeploopError("bad_trace", `${file}, line ${number}: ${cause}. ${EXPECTED}`);
    };
    if (line === "") continue;
    if (nestsTooDeeply(line)) fail(`nested more than ${DEEPEST} levels deep, which is the limit`);
    const entry = parseObject(line);
    // Claude Code leaves a cut line where it was killed, and while it writes.
    if (typeof entry === "string" && format === "transcript") continue;
    if (typeof entry === "string") return fail(entry);
    format ??= isClaudeEvent(entry) ? "transcript" : "trace";
    if (format === "transcript" && entry.subtype === "compact_boundary") breaker.forget();
    for (const step of format === "transcript" ? readEvent(entry) : [traceStep(entry, fail)]) {
      const alarm = breaker.observe(step);
      if (alarm) alarms.push({ ...alarm, excerpt: excerptOf(step, alarm.step) });
    }
  }
  return { steps: breaker.usage.steps, alarms };
}

/** The line's object, or why it has none. */
function parseObject(line: string): ClaudeEvent | string {
  try {
    return line.startsWith("{") ? JSON.parse(line) : `not a JSON object: it begins "${oneLine(line, 20)}"`;
  } catch (error) {
    return `not a JSON object: ${oneLine((error as Error).message, 120)}`;
  }
}
