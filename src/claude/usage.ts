import { join } from "node:path";
import { readNote, writeNote } from "../store/files.ts";
import { drivenRun } from "./attachment.ts";
import type { HookInput } from "./hook.ts";
import { type TranscriptCursor, tokensSince } from "./tokens.ts";

/** Charges a running run with what its session has spent since the last count. */
export async function chargeTokens({ session_id, transcript_path }: HookInput): Promise<undefined> {
  const run = drivenRun(session_id);
  if (!run || !transcript_path) return;
  const { updateState } = await import("../store/standing.ts");
  const file = join(run.mirror, `transcript-${session_id}.json`);
  updateState(run, ({ state }) => {
    const { tokens, cursor } = tokensSince(transcript_path, readNote<TranscriptCursor>(file), state.since);
    writeNote(file, cursor);
    return tokens > 0 ? { tokens: state.tokens + tokens } : undefined;
  });
}

/** An experiment within a turn gets its own tokens too. */
export function chargeBeforeTry(input: HookInput): Promise<undefined> | undefined {
  return /\bdeeploop['"]? +(try|finish|pause)\b/.test(String(input.tool_input?.command))
    ? chargeTokens(input)
    : undefined;
}
