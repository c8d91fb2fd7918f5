import type { SgNode } from "@ast-grep/napi";
import { ANY_ITEM, type Code, type Loop, NOTHING, namesOf, Scope, SELF } from "./tree.ts";

export type Lower = (node: SgNode | null | undefined, scope: Scope) => Code;

/** How each kind of syntax node of one grammar becomes `Code`. */
export type Table = Record<string, (node: SgNode, scope: Scope) => Code>;

/** A kind that the table leaves out is just its children, so data flows through operators and the like. */
export function lowerWith(table: () => Table): Lower {
  let kinds: Map<unknown, Table[string]> | undefined;
  const lower: Lower = (node, scope) => {
    if (!node) return NOTHING;
    kinds ??= new Map(Object.entries(table()));
    const known = kinds.get(node.kind());
    if (known) return known(node, scope);
    const parts = lowerAll(lower, node.namedChildren(), scope);
    return parts.length === 1 && parts[0] ? parts[0] : { type: "group", parts };
  };
  return lower;
}

export function lowerAll(lower: Lower, nodes: SgNode[], scope: Scope): Code[] {
  return nodes.map((node) => lower(node, scope)).filter((code) => code !== NOTHING);
}

/** One entry of a table for each of the space-separated kinds. */
export function each(kinds: string, entry: Table[string]): Table {
  return Object.fromEntries(kinds.split(" ").map((kind) => [kind, entry]));
}

export const textOf = (node: SgNode | null | undefined): string => node?.text() ?? "";
export const lineOf = (node: SgNode): number => node.range().start.line + 1;
export const named = (name: string): Code => ({ type: "name", name });
export const text = (value: string, parts: Code[] = []): Code => ({ type: "text", value, parts });
export const literal = (node: SgNode): Code => ({ type: "literal", value: node.text() });

function linesOf(node: SgNode): { line: number; endLine: number } {
  const { start, end } = node.range();
  return { line: start.line + 1, endLine: end.line + 1 };
}

export function loop(node: SgNode, parts: Pick<Loop, "form" | "head" | "source" | "body"> & Partial<Loop>): Code {
  return { type: "loop", targets: [], ...parts, ...linesOf(node) };
}

export function branch(test: SgNode, lowered: Code, arms: [Code, Code]): Code {
  return { type: "branch", test: lowered, source: test.text(), arms, line: lineOf(test) };
}

export function call(callee: Code, args: Code[], list: SgNode): Code {
  return { type: "call", callee, args, source: list.text(), line: lineOf(list) };
}

/** `object["key"]` is the same place as `object.key`; any other index is `ANY_ITEM`. */
export function subscript(object: Code, index: Code): Code {
  return index.type === "text" && index.parts.length === 0
    ? { type: "member", object, name: index.value }
    : { type: "member", object, name: ANY_ITEM };
}

/** The places that a pattern such as `a, (b, c)` or `{ a, b: c }` assigns. */
function targetsOf(pattern: Code): Code[] {
  if (pattern.type === "group") return pattern.parts.flatMap(targetsOf);
  if (pattern.type === "pair") return targetsOf(pattern.value);
  if (pattern.type === "assign") return pattern.targets;
  return pattern.type === "name" || pattern.type === "member" ? [pattern] : [];
}

export function declare(scope: Scope, pattern: Code, value: Code = NOTHING): Code[] {
  const targets = targetsOf(pattern);
  for (const target of targets) {
    if (target.type === "name") scope.bind(target.name, targets.length === 1 ? value : NOTHING);
  }
  return targets;
}

export function assign(node: SgNode, scope: Scope, pattern: Code, value: Code, adds = false): Code {
  const names = namesOf(pattern);
  if (names.length === 2 && names[0] === SELF) scope.bind(names.join("."), value);
  return { type: "assign", targets: targetsOf(pattern), value, adds, line: lineOf(node) };
}

/** A parameter, with its default, or else its type, which tells the class of the object passed. */
export function parameter(scope: Scope, pattern: Code, value: Code): void {
  const names = declare(scope, pattern, value).flatMap(namesOf);
  if (names[0] !== SELF) scope.parameters.push(names);
}

export function define(
  node: SgNode,
  parent: Scope,
  about: { kind: "class" | "function"; name: string },
  lower: (scope: Scope) => Code,
): Code {
  const scope = new Scope({ ...about, file: parent.about.file, parent, text: node.text(), ...linesOf(node), lower });
  const code: Code = { type: "define", scope };
  if (about.name) parent.bindings.set(about.name, code);
  return code;
}
