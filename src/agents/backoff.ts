import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../base/format.ts";
import type { Reply } from "./agent.ts";

const [SHORTEST_MS, LONGEST_MS] = [5000, 15 * 60_000];

/** Keeps the wait between two tries within its bounds. */
export function retryDelay(milliseconds: number): number {
  return Math.min(LONGEST_MS, Math.max(SHORTEST_MS, milliseconds));
}

/** Waits after the `count`th refusal in a row: twice as long each time, or until the end that the service named. */
export async function waitOut(
  { reason, until = 0 }: Extract<Reply, { kind: "limited" }>,
  count: number,
  signal: AbortSignal,
  say: (text: string) => void,
): Promise<void> {
  const wait = retryDelay(Math.max(SHORTEST_MS * 2 ** (count - 1), until - Date.now()));
  say(`${reason.replace(/\.?$/, ".")} Trying again in ${formatDuration(wait / 1000)}.`);
  await sleep(wait, undefined, { signal }).catch(() => {});
}
