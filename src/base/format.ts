/** A measured value, to five significant digits; whole numbers are exact. */
export function formatValue(value: number): string {
  if (Number.isInteger(value)) return String(value);
  return String(Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(5)));
}

/** A fraction as a percentage with no sign added: 0.0512 is "5.1%". */
export function formatPercent(fraction: number): string {
  const percent = fraction * 100;
  return `${percent !== 0 && Math.abs(percent) < 0.1 ? Number(percent.toPrecision(2)) : percent.toFixed(1)}%`;
}

/** A relative change, where positive is better: "5.1% better (3.9% to 6.4%)". */
export function formatChange(change: number, low?: number | null, high?: number | null): string {
  const sign = change < 0 ? -1 : 1;
  const size = change === 0 ? "no change" : `${formatPercent(change * sign)} ${sign > 0 ? "better" : "worse"}`;
  if (low == null || high == null || low === high) return size;
  if (low < 0 && high > 0) return `${size} (${formatChange(low)} to ${formatChange(high)})`;
  const [from, to] = sign > 0 ? [low, high] : [-high, -low];
  return `${size} (${formatPercent(from)} to ${formatPercent(to)})`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 90) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 90) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 === 0 ? "" : ` ${minutes % 60} min`}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Text on one line, with no control characters, cut to `limit` characters. */
export function oneLine(text: string, limit: number): string {
  const line = text
    .slice(0, limit * 8)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/\p{Surrogate}$/u, "")}…` : line;
}

/** The first few names of a list: "a, b, c and 4 more". */
export function formatList(names: readonly string[], limit = 5): string {
  const shown = names.slice(0, limit).join(", ");
  return names.length > limit ? `${shown} and ${names.length - limit} more` : shown;
}

/** Text for an approval, where an unseen character could hide part of a command. Later lines are indented. */
export function visible(text: string, indent: number): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (character) =>
    character === "\n" ? `\n${" ".repeat(indent)}` : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}
