import type { Alarm, Pattern } from "../breaker/types.ts";

const STOP_REPEATING = "Doing it again will give the same result. Use what you already have, or take another approach.";

const ADVICE: Record<Pattern, string> = {
  repeat: STOP_REPEATING,
  "near-duplicate": STOP_REPEATING,
  cycle: "Another round will show nothing new. State what you know and what is missing, then do something different.",
  "same-failure": "Read the error and check the assumption behind it. If a path is missing, list what really exists.",
  undo: "Both versions have been tried. Work out why neither serves before you edit again.",
  "ping-pong": "Do not hand it on again. Find the cause yourself, or report that it cannot be fixed and why.",
  budget: "Finish now, and report where the work stands.",
};

/** The correction that layer 1 can give by itself. */
export function adviceFor({ pattern, message }: Alarm): string {
  return `${message} ${ADVICE[pattern]}`;
}

/** A correction as the agent reads it. The scripted demo model, too, knows a correction by these words. */
export const CORRECTION_LEAD = "Loop breaker:";
