import { type Code, collect, keyOf, type Scope, SELF } from "./code/tree.ts";
import type { Project } from "./project.ts";
import type { Cap } from "./types.ts";

const OPERAND = String.raw`(?:len\()?[\w$.{}\[\]"'?#]+(?:\([^()]*\))?\)?`;
const COMPARISON = new RegExp(
  `(${OPERAND})\\s*(?:[+-]\\s*1\\s*)?(?:[<>]=?|===?|-(?:lt|le|gt|ge|eq)\\b)\\s*(${OPERAND})`,
  "g",
);

/** The bound of `range(n)`, `repeat(None, n)`, `Array(n)`, `$(seq 1 n)`, `{1..n}`, `1 2 3` or `[1, 2, 3]`. */
export function countedTo(source: string): string | undefined {
  const range = /\b[tx]?range\((?:\d+,\s*)?((?:[^(),]|\([^()]*\))+)/.exec(source);
  const bound =
    range ??
    /(?:\brepeat\(None, |\bArray\(|\bArray\.from\(\{ ?length: )([\w$.]+)/.exec(source) ??
    / (?:in|of) [[(]1, 2, (?:\d+, )*(\d+)[\])]/.exec(source) ??
    /seq (?:\d+ )?([^\s)`]+)/.exec(source) ??
    /\{\d+\.\.(\S+)\}/.exec(source) ??
    / in (?:\d+ )+(\d+)$/.exec(source);
  return bound?.[1];
}

/** The limit that one of these conditions holds a counter of rounds to. Any counter will do in a loop's own header. */
export function limitIn(header: string, tests: string[], { rules }: Project): string | undefined {
  const isLimit = (operand: string) => rules.says("limit", operand);
  const comparisons = (source: string) =>
    [...source.slice(0, 500).matchAll(COMPARISON)].map(([, left = "", right = ""]) => ({ left, right }));
  const bounds = [header, ...tests].flatMap(comparisons).filter(({ left, right }) => {
    if (/^["']?[01]["']?$/.test(right) || !/^["']?[\w$]/.test(right) || /^["'][a-z]/i.test(right)) return false;
    return (
      rules.says("round", `${left} ${right}`) ||
      /^\W*([ijkn]|count(er)?)\W*$/i.test(left) ||
      (/^len\(|\.length$/.test(left) && rules.says("prompt", left))
    );
  });
  const inHeader = comparisons(header).filter(
    ({ left, right }) => /^\W*\w{1,2}\W*$/.test(left) || isLimit(right) || rules.says("round", left),
  );
  const found = bounds.find(({ left, right }) => isLimit(left) || isLimit(right)) ?? inHeader[0] ?? bounds[0];
  return found && (isLimit(found.left) || found.right === "0" ? found.left : found.right);
}

export function capOf(written: string | undefined, scope: Scope, project: Project): Cap | null {
  if (!written) return null;
  const unbalanced = written.includes("(") ? written : written.replace(/\)$/, "");
  const expression = unbalanced
    .replace(/^"(.*)"$/, "$1")
    .replace(/\s*\+\s*1$/, "")
    .trim();
  if (/^\d+$/.test(expression)) return { expression, value: Number(expression) };
  const [first = "", ...fields] = expression.replace(/[${}?]/g, "").split(".");
  const name: Code = { type: "name", name: first === "self" ? SELF : first };
  const access = fields.reduce((object: Code, field): Code => ({ type: "member", object, name: field }), name);
  return { expression, value: numberOf(access, scope, project) };
}

/** The number that `code` is or defaults to, as in `5`, `options.max ?? 5` or `${1:-5}`. */
export function numberOf(code: Code, scope: Scope, project: Project): number | null {
  const { code: value, scope: home } = project.valueOf(code, scope);
  if (value.type === "literal") return /^\d+$/.test(value.value) ? Number(value.value) : null;
  if (home.about.file.language === "shell") {
    const digits = [...collect(value, "text"), ...collect(value, "literal")].map(
      (piece) => /^(?:.*:-)?(\d+)\}?$/.exec(piece.value)?.[1],
    );
    return Number(digits.find(Boolean)) || null;
  }
  const fallback = value.type === "call" && value.args.find((arg) => arg.type === "pair" && keyOf(arg) === "default");
  return fallback && fallback.type === "pair" && fallback.value.type === "literal"
    ? Number(fallback.value.value) || null
    : null;
}
