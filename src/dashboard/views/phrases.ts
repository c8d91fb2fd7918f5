import { formatDuration } from "../../base/format.ts";

export const UNTRUSTED =
  "This link was printed inside Claude Code, where the model can read it, so it cannot merge or answer for you. " +
  "For one that can, run `deeploop dashboard` in your own terminal.";

export const STATE_TONES = { running: "live", paused: "warn", finished: "good", merged: "discard" };

/** In whole minutes, so that a view in which nothing happens stays the same between requests. */
export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (!(minutes >= 1)) return "just now";
  if (minutes >= 48 * 60) return `${Math.floor(minutes / (24 * 60))} days ago`;
  return `${minutes === 1 ? "1 min" : formatDuration(minutes * 60)} ago`;
}
