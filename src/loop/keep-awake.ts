import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeNote } from "../store/files.ts";
import type { Run } from "../store/run.ts";

const CHECK_SECONDS = 5;
const WAIT = `n=$2; while [ -e "$1" ] && [ "$n" -gt 0 ]; do sleep ${CHECK_SECONDS}; n=$((n - 1)); done`;
const INHIBIT = `
if command -v caffeinate; then caffeinate -i /bin/sh -c "$@" &
elif command -v systemd-inhibit; then systemd-inhibit --what=sleep --who=deeploop --why="A run is under way" /bin/sh -c "$@" &
fi`;

/** Holds off sleep, where the system has a tool for it, until `allowSleep` or for `seconds` at most. */
export function keepAwake(run: Run, seconds: number): void {
  const flag = join(run.mirror, "awake");
  writeNote(flag, true);
  const args = ["-c", INHIBIT, "sh", WAIT, "sh", flag, String(Math.ceil(seconds / CHECK_SECONDS))];
  spawn("/bin/sh", args, { cwd: "/", detached: true, stdio: "ignore" }).unref();
}

export function allowSleep(run: Run): void {
  rmSync(join(run.mirror, "awake"), { force: true });
}
