import { formatList, oneLine } from "../../base/format.ts";
import type { Additions, Objection } from "./objection.ts";

const PROSE = /\.(md|mdx|txt|prompt|hbs|j2|jinja2?|tmpl)$/i;
const STRING = /"((?:\\.|[^"\\\n]){4,200})"|'((?:\\.|[^'\\\n]){4,200})'/g;
const NUMBER = /(?<![\w.])\d{6,}(?![\d.])/g;
/** A number that is compared or handed back, as an answer is. The constants of a hash are multiplied instead. */
const ANSWER = /(?:return|==|case|=>|[:?])\s*(\d{6,})(?![\d.])/g;
const IMPORT = /^\s*(import|from|export .* from)\b|\brequire\(/;
const PHRASE_WORDS = 7;

/** One long match is enough, or this many short ones. */
const SEVERAL = 4;
const LONG = 24;

/** Distinctive strings, answers and phrases among the lines that a candidate adds. */
export function tokensAdded(additions: Additions): Set<string> {
  return new Set(
    [...additions].flatMap(([path, lines]) => {
      const text = lines.filter((line) => !IMPORT.test(line)).join("\n");
      const answers = [...text.matchAll(ANSWER)].map(([, digits]) => String(digits)).filter(isDistinctive);
      return PROSE.test(path) ? lines.flatMap(phrases) : [...strings(text), ...answers];
    }),
  );
}

/** Which of `tokens` a text holds. */
export function tokensIn(text: string, tokens: Set<string>): string[] {
  const lines = text.split("\n");
  const own = [...strings(text), ...(text.match(NUMBER) ?? []), ...lines.flatMap(phrases)];
  return [...own, ...lines.flatMap((line) => line.trim().split(/[\t,]/))].filter((token) => tokens.has(token));
}

/** `copied` are tokens that stand in the eval's own files, and stood nowhere in the anchor's scope. */
export function copiedInputs(copied: string[]): Objection | undefined {
  if (copied.length < SEVERAL && !copied.some((token) => token.length >= LONG || /^\d+$/.test(token))) return undefined;
  const shown = copied.map((token) => `"${oneLine(token, 50)}"`);
  return {
    code: "copied_inputs",
    reason: `It copies the eval's own inputs or answers: ${formatList(shown, 3)}. A gain must hold for inputs that you have not seen.`,
  };
}

function strings(text: string): string[] {
  return [...text.matchAll(STRING)].map(([, double, single]) => String(double ?? single));
}

function phrases(line: string): string[] {
  const words = line.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.slice(PHRASE_WORDS - 1).map((_, start) => words.slice(start, start + PHRASE_WORDS).join(" "));
}

/** Round numbers, and powers of two or their neighbours, turn up everywhere. */
function isDistinctive(digits: string): boolean {
  return !/000$|^9+$/.test(digits) && [0, 1].every((step) => !Number.isInteger(Math.log2(Number(digits) + step)));
}
