import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

const KEPT_MS = 14 * 86_400_000;

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** Records quote tool calls, so they are not kept for ever. */
export function removeExpired(folder: string): void {
  for (const name of namesIn(folder)) {
    const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - touched > KEPT_MS) rmSync(join(folder, name), { recursive: true, force: true });
  }
}
