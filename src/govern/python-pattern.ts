const LEADING_FLAGS = /^\(\?([imsu]+)\)/;
/** An escape, a set, the opening of a named group, or a letter. */
const TOKEN = /\\x..|\\u....|\\.|\[(?:\\.|[^\]\\])*\]|\(\?P?<\w+>|[a-z]/gi;
const SPELLINGS: Record<string, string> = { "\\A": "^", "\\Z": "$" };

/** LoopGain's patterns are Python's. This respells what JavaScript writes differently, and leaves the rest alone. */
export function fromPythonPattern(pattern: string): string {
  const anyCase = LEADING_FLAGS.exec(pattern)?.[1]?.includes("i");
  return pattern.replace(LEADING_FLAGS, "").replace(TOKEN, (token) => {
    if (token.startsWith("(?P")) return `(?${token.slice(3)}`;
    // Node 20 has no inline flags.
    if (anyCase && token.length === 1) return `[${token.toLowerCase()}${token.toUpperCase()}]`;
    return SPELLINGS[token] ?? token;
  });
}
