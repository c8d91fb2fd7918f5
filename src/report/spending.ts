import { formatDuration, plural } from "../base/format.ts";
import type { Account } from "./account.ts";

export interface Spending {
  /** `percent` of the limit, where there is one. */
  meters: { label: string; used: string; limit: string | null; percent: number }[];
  saved: string | null;
}

const count = (amount: number): string => amount.toLocaleString("en", { notation: "compact" });
const FORMATS = {
  experiments: (amount: number) => amount.toLocaleString("en"),
  time: formatDuration,
  tokens: count,
  dollars: (amount: number) => `$${amount.toFixed(2)}`,
};
const LABELS = { experiments: "Experiments", time: "Time", tokens: "Tokens", dollars: "Cost" };

/** What a run has used of each limit, and what it would have gone on to use at the same pace had it not stopped. */
export function spendingOf({ state, limits }: Pick<Account, "state" | "limits">): Spending {
  const used = { experiments: state.experiments, time: state.elapsed, tokens: state.tokens, dollars: state.dollars };
  const names = (Object.keys(used) as (keyof typeof used)[]).filter((name) => used[name] > 0 || limits[name]);
  const shareOf = (name: keyof typeof used): number => used[name] / (limits[name] ?? Infinity);
  const meters = names.map((name) => ({
    label: LABELS[name],
    used: FORMATS[name](used[name]),
    limit: limits[name] ? FORMATS[name](limits[name]) : null,
    percent: Math.min(100, shareOf(name) * 100),
  }));

  // The limit that it was nearest to is the one that would have ended it.
  const ahead = 1 / Math.max(...names.map(shareOf)) - 1;
  const experiments = Math.round(used.experiments * ahead);
  if ((state.code !== "stall" && state.code !== "target") || !(experiments >= 1)) return { meters, saved: null };
  const savings = [
    plural(experiments, "experiment"),
    formatDuration(used.time * ahead),
    ...(used.tokens > 0 ? [`${count(used.tokens * ahead)} tokens`] : []),
    ...(used.dollars > 0 ? [FORMATS.dollars(used.dollars * ahead)] : []),
  ];
  const list = `${savings.slice(0, -1).join(", ")} and ${savings.at(-1)}`;
  return { meters, saved: `Stopping before the limit saved about ${list}, at this run's pace.` };
}
