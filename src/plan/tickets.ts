import { existsSync, rmSync, unlinkSync } from "node:fs";
import { writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";
import { sha256 } from "./approval.ts";

/** Something that only the user may allow. */
export interface ConsentRequest {
  /** The command that asks, such as "merge". */
  action: string;
  /** Exactly what is allowed: a plan's hash or a commit, with its repository. */
  subject: string;
  /** What the user is shown: the exact commands or commits. */
  prompt: string;
}

function fileOf(session: string, { action, subject }: ConsentRequest): string {
  return homePath("tickets", session, sha256(`${action}\0${subject}`));
}

/** The PreToolUse hook leaves a ticket as it asks the user; the command runs only if they said yes. */
export function issueTicket(session: string, request: ConsentRequest): void {
  writeNote(fileOf(session, request), { action: request.action });
}

/** Uses up the ticket for this request, if there is one. */
export function redeemTicket(session: string, request: ConsentRequest): boolean {
  try {
    unlinkSync(fileOf(session, request));
    return true;
  } catch {
    return false;
  }
}

export function hasTickets(session: string): boolean {
  return existsSync(homePath("tickets", session));
}

/** For when the call has ended or was denied. */
export function voidTickets(session: string): void {
  rmSync(homePath("tickets", session), { recursive: true, force: true });
}
