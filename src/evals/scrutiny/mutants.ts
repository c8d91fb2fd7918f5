import type { SgNode } from "@ast-grep/napi";
import { grammarOf, parseSource } from "../../syntax/languages.ts";

/** A file with one small fault. The faults are quiet ones: a test with no assertion would catch an exception. */
export interface Mutant {
  line: number;
  from: string;
  to: string;
  source: string;
}

const OPPOSITES: Record<string, string> = {
  ...{ "===": "!==", "!==": "===", "==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<" },
  ...{ "+": "-", "-": "+", "*": "+", "/": "*", "&&": "||", "||": "&&", "+=": "-=", "-=": "+=" },
  ...{ true: "false", false: "true", True: "False", False: "True" },
};
const LOGGING = /^(await )?((self|this)\.)?_?(console|log|logger|logging|debug|print|warn|warnings|super)\b/i;

/** At most one mutant for each of the lines. */
export async function mutantsOf(path: string, source: string, lines: number[]): Promise<Mutant[]> {
  const grammar = grammarOf(path);
  if (!grammar || grammar === "bash") return lines.flatMap((line) => mutateText(source, line));
  const python = grammar === "python";
  const root = await parseSource(grammar, source);
  const kinds = ["return_statement", "if_statement", "expression_statement"];
  kinds.push(
    ...(python ? ["raise_statement", "elif_clause"] : ["throw_statement", "arrow_function", "variable_declarator"]),
  );
  const open = new Set(lines);
  return root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } }).flatMap((statement) => {
    const line = statement.range().start.line + 1;
    const [node, to] = (open.has(line) && faultIn(statement, python)) || [];
    if (!node || to === undefined) return [];
    open.delete(line);
    const { start, end } = node.range();
    return [{ line, from: node.text(), to, source: source.slice(0, start.index) + to + source.slice(end.index) }];
  });
}

function faultIn(statement: SgNode, python: boolean): [SgNode, string] | undefined {
  const nothing = python ? "pass" : ";";
  const inner = statement.children().find((child) => child.isNamed() && child.kind() !== "comment");
  switch (statement.kind()) {
    case "throw_statement":
    case "raise_statement":
      return [statement, python ? "return None" : "return;"];
    case "return_statement":
      return inner ? wrongValue(inner, python) : [statement, nothing];
    case "arrow_function": {
      const body = statement.field("body");
      return body && body.kind() !== "statement_block" ? wrongValue(body, python) : undefined;
    }
    case "variable_declarator":
      return wrongOperator(statement.field("value"));
    case "expression_statement": {
      const target = inner?.field("left");
      // Without its assignment a name would be undefined, which is no quiet fault.
      if (
        target &&
        /^(identifier|\w*pattern\w*)$/.test(String(target.kind())) &&
        !/^augmented/.test(String(inner?.kind()))
      ) {
        return wrongOperator(inner?.field("right"));
      }
      return inner?.kind() === "string" || LOGGING.test(statement.text()) ? undefined : [statement, nothing];
    }
    default: {
      const condition = statement.field("condition");
      return condition ? [condition, python ? `not (${condition.text()})` : `(!${condition.text()})`] : undefined;
    }
  }
}

function wrongValue(node: SgNode, python: boolean): [SgNode, string] {
  const text = node.text();
  const opposite = Object.hasOwn(OPPOSITES, text) ? OPPOSITES[text] : undefined;
  if (/^(null|undefined|None)$/.test(text)) return [node, "1"];
  if (/^(comparison|not)_operator$/.test(String(node.kind()))) return [node, `not (${text})`];
  return opposite ? [node, opposite] : (wrongOperator(node) ?? [node, python ? "None" : "undefined"]);
}

function wrongOperator(node: SgNode | null | undefined): [SgNode, string] | undefined {
  const operator = node && /^binary_/.test(String(node.kind())) ? node.field("operator") : undefined;
  const opposite = operator && OPPOSITES[operator.text()];
  // Subtracting strings throws in Python.
  return opposite && !/["'`]/.test(node?.text() ?? "") ? [operator, opposite] : undefined;
}

/** With no grammar for the language, only an operator with a space on each side, or a truth value, is changed. */
function mutateText(source: string, line: number): Mutant[] {
  const lines = source.split("\n");
  const text = lines[line - 1] ?? "";
  const code = text.replace(/"(\\.|[^"])*"|\/\/.*|#.*/g, (skipped) => "_".repeat(skipped.length));
  const found = /(?<= )(==|!=|<=|>=|<|>|&&|\|\||\+=|-=|\+|-)(?= )|\b(true|false)\b/.exec(code);
  const to = found && OPPOSITES[found[0]];
  if (!to) return [];
  const mutated = text.slice(0, found.index) + to + text.slice(found.index + found[0].length);
  return [{ line, from: found[0], to, source: lines.with(line - 1, mutated).join("\n") }];
}
