import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { type MessageUsage, tokensOf } from "../agents/claude/api.ts";

/** More than a turn writes, and little enough to read at once however long the session is. */
const LOOK_BACK_BYTES = 2 * 1024 * 1024;

interface Place {
  offset: number;
  /** A message's usage is repeated on each of its lines, which may fall on both sides of `offset`. */
  message?: string;
  counted?: number;
}

/** How far each file of a session's transcript has been counted. Plain data, to be stored between hooks. */
export type TranscriptCursor = Record<string, Place>;

/** The session's own file and its subagents', each with its size. */
function filesOf(transcript: string): [string, number][] {
  const folder = join(transcript.replace(/\.jsonl$/, ""), "subagents");
  const subagents = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".jsonl")) : [];
  return [transcript, ...subagents.map((name) => join(folder, name))]
    .filter((file) => existsSync(file))
    .map((file) => [file, statSync(file).size]);
}

function readFrom(file: string, offset: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size - offset);
  const fd = openSync(file, "r");
  try {
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(fd);
  }
}

function entryOn(line: string): { timestamp?: string; message?: { id?: string; usage?: MessageUsage } } | undefined {
  try {
    return line.includes('"usage"') ? JSON.parse(line) : undefined;
  } catch {
    return undefined; // A line that was cut short costs its own count and no more.
  }
}

function advance(file: string, size: number, from: Place, notBefore: string): { tokens: number; place: Place } {
  if (size <= from.offset) return { tokens: 0, place: { ...from, offset: size } };
  const bytes = readFrom(file, from.offset, size);
  const whole = bytes.lastIndexOf("\n") + 1;
  const place = { ...from, offset: from.offset + whole };
  let tokens = 0;
  for (const line of bytes.toString("utf8", 0, whole).split("\n")) {
    const { timestamp = notBefore, message: { id, usage } = {} } = entryOn(line) ?? {};
    if (!usage || timestamp < notBefore) continue;
    const used = tokensOf(usage);
    tokens += used - (id === place.message ? (place.counted ?? 0) : 0);
    Object.assign(place, { message: id, counted: used });
  }
  return { tokens, place };
}

/**
 * The tokens that a session and its subagents have used since `cursor`, reading only what is new. With no cursor,
 * counting starts now, or at the recent ISO time `notBefore`.
 */
export function tokensSince(
  transcript: string,
  cursor?: TranscriptCursor,
  notBefore = "",
): { tokens: number; cursor: TranscriptCursor } {
  const next: TranscriptCursor = { ...cursor };
  const reach = notBefore ? LOOK_BACK_BYTES : 0;
  let tokens = 0;
  for (const [file, size] of filesOf(transcript)) {
    const step = advance(file, size, cursor?.[file] ?? { offset: cursor ? 0 : Math.max(0, size - reach) }, notBefore);
    tokens += step.tokens;
    next[file] = step.place;
  }
  return { tokens, cursor: next };
}
