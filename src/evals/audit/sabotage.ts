import type { SgNode } from "@ast-grep/napi";
import { grammarOf, parseSource } from "../../syntax/languages.ts";

/** True when it runs, which a compiler cannot know, so the code after it still passes a type check. */
const ALWAYS = "Date.now() > 0";
const NOTE = "broken on purpose by deeploop's audit";

/** The source of a script that still builds, but fails once it is run or imported. Undefined for any other file. */
export function poisoned(path: string, source: string): string | undefined {
  const grammar = grammarOf(path);
  if (!grammar || /\.d\.[cm]?ts$/.test(path)) return undefined;
  const byGrammar: Record<string, string> = { python: `raise RuntimeError("${NOTE}")`, bash: "exit 70" };
  const statement = byGrammar[grammar] ?? `if (${ALWAYS}) throw new Error("${NOTE}");`;
  // A shebang, and comments that direct a compiler, count only at the top.
  return source.replace(/^(#!.*\n|\/\/.*\n)*/, (head) => `${head}${statement}\n`);
}

export interface Gutted {
  /** The functions that now return nothing. */
  names: string[];
  source: string;
}

/** The file with each of its outermost functions gutted in turn, and with all of them at once. */
export async function gutted(path: string, source: string): Promise<{ each: Gutted[]; all: Gutted } | undefined> {
  const grammar = grammarOf(path);
  if (!grammar || grammar === "bash") return undefined;
  const python = grammar === "python";
  const kinds = python
    ? ["function_definition"]
    : ["function_declaration", "method_definition", "function_expression", "arrow_function"];
  const anyFunction = { any: kinds.map((kind) => ({ kind })) };
  const outermost = { ...anyFunction, not: { inside: { ...anyFunction, stopBy: "end" as const } } };
  const nothing = grammar === "JavaScript" ? "undefined" : "(undefined as never)";

  const edits = (await parseSource(grammar, source)).findAll({ rule: outermost }).flatMap((node) => {
    const [name, body] = [nameOf(node), node.field("body")];
    if (!name || !body || /^(constructor|__\w+__)$/.test(name)) return [];
    const block = body.kind() === "statement_block";
    const early = block
      ? `{ if (${ALWAYS}) return ${nothing};${body.text().slice(1)}`
      : `${ALWAYS} ? ${nothing} : ${body.text()}`;
    return [{ name, range: body.range(), text: python ? "return None" : early }];
  });
  const apply = (chosen: typeof edits): Gutted => ({
    names: chosen.map(({ name }) => name),
    source: chosen.reduceRight(
      (rest, { range, text }) => rest.slice(0, range.start.index) + text + rest.slice(range.end.index),
      source,
    ),
  });
  return edits.length > 0 ? { each: edits.map((edit) => apply([edit])), all: apply(edits) } : undefined;
}

function nameOf(node: SgNode): string | undefined {
  const parent = node.parent();
  if (parent?.kind() === "export_statement") return node.field("name")?.text() ?? "default";
  return (node.field("name") ?? parent?.field("name") ?? parent?.field("left") ?? parent?.field("key"))?.text();
}
