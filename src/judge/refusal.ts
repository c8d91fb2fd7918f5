import type { NoAnswer } from "./types.ts";

/** What an API's error means, by its HTTP status. 529 is Anthropic's "overloaded". */
export function refusal(status: number | undefined, message: string, url?: string): Omit<NoAnswer, "usage"> {
  if (status === 429 || status === 529) return { ok: false, code: "rate_limit", reason: `is rate-limited: ${message}` };
  const passing = status === 408 || (status ?? 0) >= 500;
  return {
    ok: false,
    code: passing ? "outage" : "unavailable",
    reason: `failed${url ? ` at ${url}` : ""}: ${message}`,
  };
}
