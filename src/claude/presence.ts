import { readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";

/** The Claude Code process in which a session's hooks last ran, where it said. */
interface Presence {
  pid: number | null;
}

const fileOf = (session: string): string => homePath("presence", `${session}.json`);
const claudePid = (): number | null => Number(process.env.CLAUDE_PID) || null;

/** A hook's proof that hooks work, for the commands that depend on them. */
export function notePresence(session: string): undefined {
  if (readNote<Presence>(fileOf(session))?.pid !== claudePid()) writeNote(fileOf(session), { pid: claudePid() });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Why nothing will drive a run that is bound to this session, or undefined if its hooks are at work. */
export function hooksWarning(session: string | null | undefined): string | undefined {
  if (!session) return undefined;
  const presence = readNote<Presence>(fileOf(session));
  const inside = process.env.CLAUDE_CODE_SESSION_ID === session;
  if (!presence || (inside && presence.pid !== claudePid())) {
    return (
      "deeploop's hooks have not run in this Claude Code session, so nothing drives the loop: hooks are disabled, or " +
      "the plugin is not loaded. `deeploop doctor` says which."
    );
  }
  if (inside || presence.pid === null || isAlive(presence.pid)) return undefined;
  return "Its Claude Code session is closed, so nothing drives the loop until that session is resumed.";
}
