const LEADING_FLAGS = /^\(\?([aimsu]+)\)/;
/** An escape, a set, a named group or a reference to one, a count with no minimum, or a letter. */
const TOKEN = /\\x..|\\u....|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P?<\w+>|\(\?P=\w+\)|\{,\d*\}|[a-z]/gi;
const IN_SET = /\\x..|\\u....|\\.|[a-z]-[a-z]|[a-z]/gi;
const SPELLINGS: Record<string, string> = { "\\A": "^", "\\Z": "$" };

/** LoopGain's patterns are Python's. This respells what JavaScript writes differently, and leaves the rest alone. */
export function fromPythonPattern(pattern: string): string {
  // Node 20 has no inline flags.
  const anyCase = LEADING_FLAGS.exec(pattern)?.[1]?.includes("i");
  const cased = (letters: string): string =>
    anyCase && !letters.startsWith("\\") ? letters.toLowerCase() + letters.toUpperCase() : letters;
  return pattern.replace(LEADING_FLAGS, "").replace(TOKEN, (token) => {
    if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
    if (token.startsWith("(?P")) return `(?${token.slice(3)}`;
    if (token.startsWith("{")) return `{0${token.slice(1)}`;
    // In Python a bracket that comes first in a set is one of its members.
    if (token.startsWith("[")) return token.replace(IN_SET, cased).replace(/^(\[\^?)\](?=.)/, "$1\\]");
    if (anyCase && token.length === 1) return `[${cased(token)}]`;
    return SPELLINGS[token] ?? token;
  });
}

/** Whether a pattern asks for a line break outside any set. */
export function spansLines(pattern: string): boolean {
  return /\\n|\n/.test(pattern.replace(TOKEN, (token) => (token === "\\n" ? token : "_")));
}
