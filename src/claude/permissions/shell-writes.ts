import { resolve } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { parse } from "shell-quote";

/** The git commands that change a checkout's files, index or branch. */
const GIT_WRITES =
  /\b(add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|rebase|reset|restore|revert|rm|stash|switch)\b/;
/** Spares most commands the parser. */
const MAY_WRITE = /\b(rm|rmdir|mv|cp|ln|tee|touch|mkdir|truncate)\b|\bsed\b.* -(\w*i|-in-place)|>(?!&|\s*\/dev\/null)/;

/** A word's text, with a glob left as it is; undefined where only the running shell knows it. */
function literal(node: SgNode | null): string | undefined {
  if (!node || node.find({ rule: { kind: "command_substitution" } }) || /^~|\$[\w{]/.test(node.text()))
    return undefined;
  const [word] = parse(node.text());
  return typeof word === "string" ? word : word && "pattern" in word ? word.pattern : undefined;
}

function operandsWritten(program: string | undefined, words: (string | undefined)[]): (string | undefined)[] {
  const operands = words.filter((word) => !word?.startsWith("-"));
  if (program === "cp" || program === "ln" || program === "truncate") return operands.slice(-1);
  if (program === "sed") return words.some((word) => /^-(\w*i|-in-place)/.test(word ?? "")) ? operands.slice(-1) : [];
  if (program === "git") {
    const [folder, subcommand = ""] = words[0] === "-C" ? words.slice(1) : [".", ...words];
    return GIT_WRITES.exec(subcommand)?.[0] === subcommand ? [folder] : [];
  }
  return ["rm", "rmdir", "mv", "tee", "touch", "mkdir"].includes(program ?? "") ? operands : [];
}

/**
 * The files that a command writes by redirection, git or the usual file tools, which some permission modes let
 * through. This catches a slip; what a script writes is beyond it.
 */
export async function shellWrites(command: string, startsIn: string): Promise<string[]> {
  if (!MAY_WRITE.test(command) && !(/\bgit /.test(command) && GIT_WRITES.test(command))) return [];
  const { parseSource } = await import("../../syntax/languages.ts");
  const steps = (await parseSource("bash", command)).findAll({
    rule: { any: [{ kind: "command" }, { kind: "file_redirect" }] },
  });
  let cwd: string | undefined = startsIn;
  const locate = (path: string | undefined): string | undefined =>
    path !== undefined && (cwd !== undefined || path.startsWith("/")) ? resolve(cwd ?? "/", path) : undefined;
  const written: (string | undefined)[] = [];
  for (const step of steps) {
    if (step.is("file_redirect")) {
      if (/^[\d&]?>(?!&)/.test(step.text())) written.push(locate(literal(step.field("destination"))));
      continue;
    }
    const [program, words] = [literal(step.field("name")), step.fieldChildren("argument").map(literal)];
    if (program === "cd") cwd = locate(words[0]);
    else written.push(...operandsWritten(program, words).map(locate));
  }
  return written.filter((path) => path !== undefined);
}
