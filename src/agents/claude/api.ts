/** A message's `usage`, as Claude Code passes it on in its output and its transcripts. */
export type MessageUsage = Partial<Record<"input_tokens" | "cache_creation_input_tokens" | "output_tokens", number>>;

/** Claude Code's names for the API errors that pass by themselves. */
export const PASSING_ERRORS = ["rate_limit", "overloaded", "server_error", "unknown"];

/** Reads of the prompt cache are left out: they count the same context again at every request. */
export function tokensOf(usage: MessageUsage | undefined): number {
  return (usage?.input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0) + (usage?.output_tokens ?? 0);
}
