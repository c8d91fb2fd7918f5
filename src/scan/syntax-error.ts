import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { findInFiles, type NapiConfig, type SgNode } from "@ast-grep/napi";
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
  const fault = file.text.trim() && tree.find(matcherFor(file));
  if (!fault || (await isValid(file.grammar, file.text))) return undefined;
  return fault.range().start.line + 1;
}

/** The files under `root` that `findSyntaxError` should see. The others are ruled out on ast-grep's own threads. */
export async function suspectsAmong(files: FoundFile[], root: string): Promise<FoundFile[]> {
  const matchers = files.map(matcherFor);
  const faulty = new Set<string>();
  const search = async (grammar: Grammar, matcher: NapiConfig): Promise<void> => {
    const group = files.filter((file, index) => file.grammar === grammar && matchers[index] === matcher);
    if (group.length === 0) return;
    const paths = group.map(({ path }) => join(root, path));
    let told = 0;
    const count = await findInFiles(grammar, { paths, matcher }, (_, [node]) => {
      faulty.add(node?.getRoot().filename() ?? "");
      told++;
    });
    // It may resolve before its last callbacks.
    while (told < count) await setImmediate();
  };
  const grammars = [...new Set(files.map(({ grammar }) => grammar))];
  await Promise.all(grammars.flatMap((grammar) => [search(grammar, ERROR), search(grammar, ERROR_OR_GAP)]));
  // It passes over a file that is not UTF-8.
  return files.filter((file) => faulty.has(join(root, file.path)) || file.text.includes("\ufffd"));
}

/** Looking for made-up tokens triples the cost of the search, so it is kept for files where a bracket may be missing. */
function matcherFor({ grammar, text }: FoundFile): NapiConfig {
  const count = (bracket: string): number => {
    let found = 0;
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) found++;
    return found;
  };
  const balanced = count("(") === count(")") && count("{") === count("}") && count("[") === count("]");
  return balanced && grammar !== "bash" ? ERROR : ERROR_OR_GAP;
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
