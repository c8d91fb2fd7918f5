import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { readNote, writeNote } from "./files.ts";
import { homePath } from "./home.ts";

/**
 * What a Claude Code session has armed: one note each under `sessions/<id>/`. The hooks' shell gate starts Node only
 * when that folder exists, so it goes with its last note.
 */
export type Armed = "draft" | "run" | "govern" | "breaker";

/** A session id that can name a folder, or undefined: an empty or "null" id matches nobody. */
export function sessionId(given: unknown): string | undefined {
  const usable = typeof given === "string" && /^\w[\w.-]{0,127}$/.test(given);
  return usable && given !== "null" && given !== "undefined" ? given : undefined;
}

export function armSession(session: string, kind: Armed, note: object): void {
  writeNote(homePath("sessions", session, `${kind}.json`), note);
}

export function readArmed<T>(session: string, kind: Armed): T | undefined {
  return readNote<T>(homePath("sessions", session, `${kind}.json`));
}

export function disarmSession(session: string, kind: Armed): void {
  rmSync(homePath("sessions", session, `${kind}.json`), { force: true });
  try {
    rmdirSync(homePath("sessions", session));
  } catch {
    // Something else is still armed.
  }
}

export function armedSessions(): string[] {
  return existsSync(homePath("sessions")) ? readdirSync(homePath("sessions")) : [];
}
