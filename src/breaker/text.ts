const LONGEST = 32_768;
const DEEPEST = 8;
const SKETCH_SIZE = 16;

/** The head and tail of a long text, where commands say what they did and how it ended. */
export function clip(text: string, limit: number = LONGEST): string {
  return text.length > limit ? `${text.slice(0, limit / 2)}\n…\n${text.slice(-limit / 2)}` : text;
}

/** Any value as text of bounded size, with keys in order. Unlike JSON it keeps line breaks, and survives cycles. */
export function toText(value: unknown, skip?: RegExp): string {
  const parts: string[] = [];
  let room = LONGEST * 2;
  const visit = (inner: unknown, label: string, depth: number): void => {
    if (inner === undefined || inner === null) return;
    if (typeof inner !== "object" || inner instanceof Date || inner instanceof Error) {
      const text = label + clip(String(inner));
      parts.push(text);
      room -= text.length;
    } else if (depth < DEEPEST) {
      const keys = Array.isArray(inner) || ArrayBuffer.isView(inner) ? (inner as []).keys() : Object.keys(inner).sort();
      for (const key of keys) {
        if (room-- <= 0) return;
        if (typeof key === "string" && depth === 0 && skip?.test(key)) continue;
        visit((inner as Record<string, unknown>)[key], typeof key === "string" ? `${key}: ` : label, depth + 1);
      }
    }
  };
  visit(value, "", 0);
  return parts.join("\n");
}

/** FNV-1a. A collision makes one step look old, which is far too little for an alarm. */
export function hash(text: string, seed = 0): number {
  let value = 0x811c9dc5 ^ seed;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}

/** All that is not ASCII counts as a letter: Unicode classes take a millisecond each to compile, in every hook. */
export const WORD = /[A-Za-z\d\u0080-\uffff]+/g;

/** A fixed-size sample of a text's words, from which `likeness` is estimated (Broder's bottom-k sketch). */
export function sketch(words: Iterable<string>): number[] {
  const hashes = Int32Array.from(new Set(words), (word) => Math.imul(hash(word), 0x9e3779b1) >>> 16);
  return [...hashes.sort().subarray(0, SKETCH_SIZE)];
}

/** The share of words that two texts have in common, from 0 to 1. */
export function likeness(a: readonly number[], b: readonly number[]): number {
  const union = [...new Set([...a, ...b])].sort((x, y) => x - y).slice(0, SKETCH_SIZE);
  return union.length === 0 ? 1 : union.filter((word) => a.includes(word) && b.includes(word)).length / union.length;
}
