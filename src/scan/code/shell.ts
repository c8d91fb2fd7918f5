import type { SgNode } from "@ast-grep/napi";
import {
  assign,
  branch,
  call,
  define,
  each,
  type Lower,
  literal,
  loop,
  lowerAll,
  lowerWith,
  named,
  text,
  textOf,
} from "./lower.ts";
import { type Code, type CodeOf, collect, NOTHING, type Scope } from "./tree.ts";

const EXITS: Record<string, CodeOf<"exit">["how"]> = {
  break: "break",
  continue: "continue",
  return: "return",
  exit: "quit",
};

/** Commands that run the command that follows their own options. */
const WRAPPERS = /^(\w*timeout|env|exec|eval|command|time|nohup|nice|stdbuf|sudo|npx|bunx|uvx|caffeinate|unbuffer)$/;

const field = (node: SgNode, name: string, scope: Scope): Code => lowerShell(node.field(name), scope);
const children = (node: SgNode, scope: Scope): Code[] => lowerAll(lowerShell, node.namedChildren(), scope);
const block = (nodes: SgNode[], scope: Scope): Code => ({ type: "block", parts: lowerAll(lowerShell, nodes, scope) });

/** A command is a call, a pipe passes an argument, and a file is a variable named after its path. */
export const lowerShell: Lower = lowerWith(() => ({
  comment: () => NOTHING,
  number: literal,
  ...each("variable_name special_variable_name", (node) => named(node.text())),
  ...each("program compound_statement do_group subshell", (node, scope) => block(node.namedChildren(), scope)),
  word: (node) => text(node.text(), [named(node.text())]),
  raw_string: (node) => text(node.text().slice(1, -1)),
  ...each("string heredoc_body", (node, scope) => text(node.text().replace(/^"(.*)"$/s, "$1"), children(node, scope))),
  variable_assignment(node, scope) {
    const name = textOf(node.field("name"));
    const value = field(node, "value", scope);
    (scope.about.parent ?? scope).bind(name, value);
    return assign(node, scope, named(name), value, node.text().startsWith(`${name}+=`));
  },
  command: lowerCommand,
  pipeline: (node, scope) => children(node, scope).reduce((input, stage) => withInput(stage, input)),
  redirected_statement(node, scope) {
    return node.fieldChildren("redirect").reduce(
      (code: Code, redirect) => {
        const operator = /^\d*(&?>>?)(?!&)/.exec(redirect.text())?.[1];
        if (!operator) return withInput(code, lowerShell(redirect, scope));
        return writeTo(node, scope, field(redirect, "destination", scope), code, operator.endsWith(">>"));
      },
      field(node, "body", scope),
    );
  },
  list(node, scope) {
    const [left = node, right] = node.namedChildren();
    return branch(left, lowerShell(left, scope), [lowerShell(right, scope), NOTHING]);
  },
  if_statement(node, scope) {
    const isClause = (part: SgNode) => part.is("elif_clause") || part.is("else_clause");
    return [node, ...node.children().filter(isClause)].reduceRight((rest: Code, clause) => {
      const parts = clause.children().filter((part) => !isClause(part));
      const split = parts.findIndex((part) => part.is("then"));
      const [test, body] = [parts.slice(0, split + 1), parts.slice(split + 1)].map((side) =>
        side.filter((part) => part.isNamed()),
      );
      const arm = block(body ?? [], scope);
      return test?.[0] ? branch(test[0], block(test, scope), [arm, rest]) : arm;
    }, NOTHING);
  },
  case_statement(node, scope) {
    const arms = node.namedChildren().filter((part) => part.is("case_item"));
    return arms.reduceRight(
      (rest: Code, arm) =>
        branch(node.field("value") ?? node, field(node, "value", scope), [block(arm.namedChildren(), scope), rest]),
      NOTHING,
    );
  },
  ...each("while_statement c_style_for_statement", (node, scope) => {
    const tests = node.fieldChildren("condition").filter((part) => part.isNamed());
    const source = tests.map(textOf).join("; ");
    const form = /^(IFS=\S*\s+)?read\b/.test(source) ? "each" : "while";
    return loop(node, { form, head: block(tests, scope), source, body: field(node, "body", scope) });
  }),
  for_statement(node, scope) {
    const [name, values] = [textOf(node.field("variable")), node.fieldChildren("value")];
    const source = `${name} in ${values.map(textOf).join(" ")}`;
    return loop(node, {
      form: "each",
      targets: [named(name)],
      head: block(values, scope),
      source,
      body: field(node, "body", scope),
    });
  },
  function_definition: (node, scope) =>
    define(node, scope, { kind: "function", name: textOf(node.field("name")) }, (inner) => {
      for (const position of "123456789") {
        inner.parameters.push([position]);
        inner.bind(position, NOTHING);
      }
      return field(node, "body", inner);
    }),
}));

function lowerCommand(node: SgNode, scope: Scope): Code {
  let words = node.namedChildren().filter((part) => !part.is("variable_assignment"));
  while (WRAPPERS.test(textOf(words[0])) && !/^-v$/.test(textOf(words[1]))) {
    const command = words.findIndex((word, index) => index > 0 && !/^[-\d]|=|timeout/i.test(word.text()));
    words = command > 0 ? words.slice(command) : [];
  }
  const name = textOf(words[0]).replace(/["'{}]|\[@\]/g, "");
  const args = lowerAll(lowerShell, words.slice(1), scope);
  const how = Object.hasOwn(EXITS, name) ? EXITS[name] : undefined;
  if (how) return { type: "exit", how, value: NOTHING };
  const command = call(named(name), args, node);
  const file = name === "tee" ? args.at(-1) : undefined;
  return file ? writeTo(node, scope, file, command, true) : command;
}

function withInput(code: Code, input: Code): Code {
  if (code.type === "call") return { ...code, args: [...code.args, input] };
  if (code.type === "assign") return { ...code, value: withInput(code.value, input) };
  return { type: "block", parts: [input, code] };
}

function writeTo(node: SgNode, scope: Scope, file: Code, value: Code, adds: boolean): Code {
  const [target] = collect(file, "name");
  return target && !target.name.startsWith("/dev/") ? assign(node, scope, target, value, adds) : value;
}
