import type { SgNode } from "@ast-grep/napi";
import type { Grammar } from "../syntax/languages.ts";
import type { FoundFile } from "./files.ts";

/** A token that the parser had to make up, such as a closing bracket, is a node with no text. */
const ERROR_OR_GAP = { rule: { any: [{ kind: "ERROR" }, { regex: "^$" }] } };
const ERROR = { rule: { kind: "ERROR" } };

const CHECKERS = {
  bash: ["bash", "-n", "-O", "extglob"],
  // -I keeps the scanned folder's own ast.py off the path.
  python: ["python3", "-I", "-S", "-c", "import ast, sys; ast.parse(sys.stdin.buffer.read())"],
} as const;
const LOADERS = { TypeScript: "ts", Tsx: "tsx", JavaScript: "jsx" } as const;

/** The line of a file's first syntax error, if it has one. */
export async function findSyntaxError(file: FoundFile, tree: SgNode): Promise<number | undefined> {
  const fault = file.text.trim() && tree.find(file.grammar === "bash" || !isBalanced(file.text) ? ERROR_OR_GAP : ERROR);
  if (!fault || (await isValid(file.grammar, file.text))) return undefined;
  return fault.range().start.line + 1;
}

/** Looking for made-up tokens triples the cost of the search, so it is kept for files where a bracket may be missing. */
function isBalanced(text: string): boolean {
  const count = (bracket: string): number => {
    let found = 0;
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) found++;
    return found;
  };
  return count("(") === count(")") && count("{") === count("}") && count("[") === count("]");
}

/**
 * The grammars reject some valid code, such as `f<typeof import("x")>()` and several of bash's expansions, while the
 * rest of the tree stays usable. So a stricter parser, where one is installed, has the last word. None runs the code.
 */
async function isValid(grammar: Grammar, text: string): Promise<boolean> {
  if (grammar === "python" || grammar === "bash") {
    const [program, ...args] = CHECKERS[grammar];
    const { execa } = await import("execa");
    const options = { input: text, reject: false, extendEnv: false, env: { PATH: process.env.PATH } };
    return !(await execa(program, args, options)).failed;
  }
  const { transform } = await import("esbuild");
  return transform(text, { loader: LOADERS[grammar] }).then(
    () => true,
    () => false,
  );
}
