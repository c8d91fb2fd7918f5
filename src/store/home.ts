import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A path in the user's own deeploop folder. The hooks' shell gate works out the same folder. */
export function homePath(...parts: string[]): string {
  const { DEEPLOOP_HOME, XDG_STATE_HOME } = process.env;
  const home = DEEPLOOP_HOME || join(XDG_STATE_HOME || join(homedir(), ".local", "state"), "deeploop");
  return resolve(home, ...parts);
}

/** As `homePath`, for a folder, which is made if need be and is closed to other users. */
export function homeFolder(...parts: string[]): string {
  const folder = homePath(...parts);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
