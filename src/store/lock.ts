import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock, waitForLockSync } from "fs-native-extensions";

/** A kernel lock on a file. It ends with the last process that holds `fd`, even on kill -9. */
export interface Lock {
  fd: number;
  release(): void;
}

function open(file: string): Lock {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const fd = openSync(file, "a+", 0o600);
  return { fd, release: () => closeSync(fd) };
}

export function tryAcquire(file: string, { shared = false } = {}): Lock | undefined {
  const lock = open(file);
  if (tryLock(lock.fd, { shared })) return lock;
  lock.release();
  return undefined;
}

export function isHeld(file: string): boolean {
  const probe = tryAcquire(file, { shared: true });
  probe?.release();
  return probe === undefined;
}

/** Calls `attempt` until it gives something, less often as time passes. Undefined once `seconds` have passed. */
export async function poll<T>(attempt: () => T | undefined, seconds = Infinity): Promise<T | undefined> {
  const began = performance.now();
  for (;;) {
    const found = attempt();
    const waited = performance.now() - began;
    if (found !== undefined || waited >= seconds * 1000) return found;
    await sleep(Math.min(200, Math.max(3, waited / 40)));
  }
}

/** Runs a short, synchronous read-modify-write while no other process does. Not re-entrant. */
export function exclusively<T>(file: string, work: () => T): T {
  const lock = open(file);
  try {
    waitForLockSync(lock.fd);
    return work();
  } finally {
    lock.release();
  }
}
