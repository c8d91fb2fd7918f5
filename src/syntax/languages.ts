import { extname } from "node:path";
import bash from "@ast-grep/lang-bash";
import python from "@ast-grep/lang-python";
import { parseAsync, registerDynamicLanguage, type SgNode } from "@ast-grep/napi";

/** ast-grep's names for the grammars that deeploop ships. */
export type Grammar = "TypeScript" | "Tsx" | "JavaScript" | "python" | "bash";

const GRAMMARS: Record<string, Grammar> = {
  ".ts": "TypeScript",
  ".mts": "TypeScript",
  ".cts": "TypeScript",
  ".tsx": "Tsx",
  ".js": "JavaScript",
  ".mjs": "JavaScript",
  ".cjs": "JavaScript",
  ".jsx": "JavaScript",
  ".py": "python",
  ".sh": "bash",
  ".bash": "bash",
};

// ast-grep accepts one registration a process, so it happens here alone.
registerDynamicLanguage({ python, bash });

export function grammarOf(path: string): Grammar | undefined {
  return GRAMMARS[extname(path).toLowerCase()];
}

/** The syntax tree's root, parsed off the main thread. Bad syntax gives `ERROR` nodes, never an exception. */
export async function parseSource(grammar: Grammar, source: string): Promise<SgNode> {
  return (await parseAsync(grammar, source)).root();
}
