/** What a ledger's status means for a replay. "pending" rows were never run. */
export type Outcome = "baseline" | "keep" | "discard" | "crash" | "pending";

/** Matched against the start of the status, so that "keep (reworked)" and "✅ KEPT" are keeps. */
const SPELLINGS: [Outcome, RegExp][] = [
  ["baseline", /^(re ?)?base ?line|^(base|init|initial|reference|seed)$|^ke(ep|pt) baseline/],
  ["crash", /^(crash|error|fail|time ?out|timed out|oom|killed|abort|invalid)|^\w+ (failed|error|crash)/],
  ["discard", /^(discard|revert|reject|roll(ed)? ?back|drop|worse|regress|neutral|inconclusive|no op|no(t| ) ?\w)/],
  ["keep", /^(keep|kept|accept|adopt|improve|promote|merged|(new )?best|win)/],
  ["pending", /^(skip|pending|running|planned|queued|todo|in progress)/],
];
/** A longer cell is prose, such as a description that begins with "Keep the cache". */
const LONGEST = 32;

export function outcomeOf(status: string): Outcome | undefined {
  if (status.length > LONGEST) return undefined;
  const words = wordsOf(status);
  return SPELLINGS.find(([, spelling]) => spelling.test(words))?.[0];
}

/** Lower-case words with single spaces between: "Val_BPB (ms)" is "val bpb ms". */
export function wordsOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}
