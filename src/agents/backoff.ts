import { setTimeout as sleep } from "node:timers/promises";

const [SHORTEST_MS, LONGEST_MS] = [5000, 15 * 60_000];

/** How long to wait after the `count`th refusal in a row. The end that the service named is trusted up to the longest. */
export function backoff(count: number, until: number | undefined, now: number): number {
  return Math.min(LONGEST_MS, Math.max(SHORTEST_MS * 2 ** (count - 1), (until ?? 0) - now));
}

/** Waits, but no longer than until `signal` fires. */
export async function rest(milliseconds: number, signal: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => {});
}
