import { closeSync, constants, ftruncateSync, openSync, writeSync } from "node:fs";
import { basename } from "node:path";
import type { BreakerSnapshot } from "../breaker/breaker.ts";
import { readNote } from "../store/files.ts";
import { exclusively } from "../store/lock.ts";
import { readArmed } from "../store/sessions.ts";
import { breakerPath, newRecord, readRecord, saveRecord } from "../supervise/records.ts";
import type { BreakerRecord, Budget, Excerpt, JudgeSettings, Mode } from "../supervise/types.ts";
import { attachmentOf } from "./attachment.ts";
import type { TranscriptCursor } from "./tokens.ts";

/** A session's "breaker" note. `off` overrides the breaker that a run brings. */
export interface BreakerNote {
  version: 1;
  mode: Mode | "off";
  project: string;
  budget?: Budget;
  judge?: JudgeSettings;
  waitSeconds?: number;
}

export interface Settings extends BreakerNote {
  mode: Mode;
  name: string;
  /** Where the agent edits: during a run, its worktree. */
  root: string;
}

/** What is rewritten at each step. It is bounded, so step 10,000 costs what step 100 does. */
export interface Memory {
  version: 1;
  snapshot?: BreakerSnapshot;
  recent: Excerpt[];
  task: string;
  cursor?: TranscriptCursor;
  /** Milliseconds spent waiting for the user's next prompt, which no budget counts. */
  idle: number;
}

export function settingsOf(session: string): Settings | undefined {
  const run = attachmentOf(session)?.run;
  const note = readArmed<BreakerNote>(session, "breaker") ?? (run && { version: 1, mode: "auto", project: run.root });
  if (!note || note.mode === "off") return undefined;
  const name = run ? `run ${run.tag}` : `Claude Code in ${basename(note.project)}`;
  const root = run?.worktree ?? note.project;
  return { ...note, mode: note.mode, name, root };
}

export function recordOf(session: string, { name, project, mode }: Settings): BreakerRecord {
  const identity = { id: session, name, project, mode };
  return { ...(readRecord(session) ?? newRecord(identity)), ...identity };
}

export const memoryFile = (session: string): string => breakerPath(session, "memory.json");

/** In place: ext4 flushes a file that replaces another, at a twentieth of the hook's time. If torn, it starts afresh. */
function overwrite(file: string, text: string): void {
  const fd = openSync(file, constants.O_WRONLY | constants.O_CREAT, 0o600);
  ftruncateSync(fd, writeSync(fd, text));
  closeSync(fd);
}

/** Subagents' hooks run side by side, so each change is made under the session's lock. */
export function updateMemory<T>(session: string, change: (memory: Memory) => T): T {
  return exclusively(breakerPath(session, "lock"), () => {
    const stored = readNote<Memory>(memoryFile(session));
    const memory: Memory = stored?.version === 1 ? stored : { version: 1, recent: [], task: "", idle: 0 };
    const result = change(memory);
    overwrite(memoryFile(session), JSON.stringify(memory));
    return result;
  });
}

export function updateRecord(
  session: string,
  settings: Settings,
  change: (record: BreakerRecord) => BreakerRecord,
): void {
  exclusively(breakerPath(session, "lock"), () => saveRecord(change(recordOf(session, settings))));
}
