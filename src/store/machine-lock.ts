import { readdirSync, readFileSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { homeFolder, homePath } from "./home.ts";
import { exclusively, isHeld, poll, tryAcquire } from "./lock.ts";

/**
 * Runs `work` while no other timed measurement runs on this machine, first come, first served. Each place in the queue
 * is a locked file, so a process that is killed gives its place up at once.
 */
export async function withMachineLock<T>(
  holder: string,
  onWait: (ahead: string) => void,
  work: () => Promise<T>,
): Promise<T> {
  const [queue, gate] = [homeFolder("measuring"), homePath("measuring.lock")];
  const places = (): number[] =>
    readdirSync(queue)
      .map(Number)
      .filter(Number.isInteger)
      .sort((a, b) => a - b);
  const { place, lock } = exclusively(gate, () => {
    const place = (places().at(-1) ?? 0) + 1;
    const lock = tryAcquire(join(queue, String(place)));
    if (lock) writeSync(lock.fd, holder);
    return { place, lock };
  });
  const firstAhead = (): string | undefined => {
    for (const other of places().filter((other) => other < place)) {
      const file = join(queue, String(other));
      if (isHeld(file)) return readFileSync(file, "utf8");
      rmSync(file);
    }
    return undefined;
  };
  try {
    let told: string | undefined;
    await poll(() => {
      const ahead = exclusively(gate, firstAhead);
      if (ahead === undefined) return true;
      if (ahead !== told) onWait(ahead);
      told = ahead;
      return undefined;
    });
    return await work();
  } finally {
    lock?.release();
  }
}
