import type { SgNode } from "@ast-grep/napi";
import {
  assign,
  branch,
  call,
  declare,
  define,
  each,
  type Lower,
  lineOf,
  literal,
  loop,
  lowerAll,
  lowerWith,
  named,
  parameter,
  subscript,
  text,
  textOf,
} from "./lower.ts";
import { type Code, type Handler, NOTHING, namesOf, type Scope, SELF } from "./tree.ts";

const field = (node: SgNode, name: string, scope: Scope): Code => lowerPython(node.field(name), scope);
const children = (node: SgNode, scope: Scope): Code[] => lowerAll(lowerPython, node.namedChildren(), scope);
const exit =
  (how: "return" | "throw" | "break" | "continue") =>
  (node: SgNode, scope: Scope): Code => ({
    type: "exit",
    how,
    value: children(node, scope)[0] ?? NOTHING,
  });

export const lowerPython: Lower = lowerWith(() => ({
  ...each("comment pass_statement global_statement nonlocal_statement none decorator", () => NOTHING),
  ...each("integer float true false", literal),
  ...each("module block", (node, scope) => ({ type: "block", parts: children(node, scope) })),
  ...each("list tuple dictionary", (node, scope) => ({ type: "group", parts: children(node, scope) })),
  ...each("import_statement import_from_statement", imports),
  ...each("function_definition lambda", lowerFunction),
  identifier(node) {
    const name = node.text();
    return named(name === "self" || name === "cls" ? SELF : name);
  },
  attribute: (node, scope) => ({
    type: "member",
    object: field(node, "object", scope),
    name: textOf(node.field("attribute")),
  }),
  subscript: (node, scope) => subscript(field(node, "value", scope), field(node, "subscript", scope)),
  string(node, scope) {
    const written = node.text();
    const holes = /^r?f/i.test(written) ? node.namedChildren().filter((part) => part.is("interpolation")) : [];
    return text(written.replace(/^\w*("""|'''|"|')(.*)\1$/s, "$2"), lowerAll(lowerPython, holes, scope));
  },
  pair: (node, scope) => ({ type: "pair", key: field(node, "key", scope), value: field(node, "value", scope) }),
  keyword_argument: (node, scope) => ({
    type: "pair",
    key: text(textOf(node.field("name"))),
    value: field(node, "value", scope),
  }),
  call(node, scope) {
    const list = node.field("arguments") ?? node;
    const callee = field(node, "function", scope);
    if (/^(sys\.)?exit$/.test(namesOf(callee).join("."))) return { type: "exit", how: "quit", value: NOTHING };
    return call(callee, children(list, scope), list);
  },
  assignment: (node, scope) => bindTo(node, scope, field(node, "left", scope), field(node, "right", scope)),
  named_expression: (node, scope) => bindTo(node, scope, field(node, "name", scope), field(node, "value", scope)),
  augmented_assignment: (node, scope) =>
    assign(node, scope, field(node, "left", scope), field(node, "right", scope), true),
  as_pattern(node, scope) {
    const [value = NOTHING, target = NOTHING] = children(node, scope);
    return bindTo(node, scope, target, value);
  },
  with_statement: (node, scope) => ({ type: "block", parts: children(node, scope) }),
  if_statement: (node, scope) => lowerIf([node, ...node.fieldChildren("alternative")], scope),
  match_statement(node, scope) {
    const subject = node.field("subject") ?? node;
    const cases = (node.field("body")?.namedChildren() ?? []).map((arm) => field(arm, "consequence", scope));
    return cases.reduceRight((rest, arm) => branch(subject, field(node, "subject", scope), [arm, rest]), NOTHING);
  },
  while_statement: (node, scope) =>
    loop(node, {
      form: "while",
      head: field(node, "condition", scope),
      source: textOf(node.field("condition")),
      body: field(node, "body", scope),
    }),
  for_statement: (node, scope) =>
    loop(node, {
      form: "each",
      targets: declare(scope, field(node, "left", scope)),
      head: field(node, "right", scope),
      source: `${textOf(node.field("left"))} in ${textOf(node.field("right"))}`,
      body: field(node, "body", scope),
    }),
  try_statement: lowerTry,
  return_statement: exit("return"),
  raise_statement: exit("throw"),
  break_statement: exit("break"),
  continue_statement: exit("continue"),
  class_definition: (node, scope) =>
    define(node, scope, { kind: "class", name: textOf(node.field("name")) }, (inner) => {
      inner.bases.push(...lowerAll(lowerPython, node.field("superclasses")?.namedChildren() ?? [], scope));
      return field(node, "body", inner);
    }),
}));

function bindTo(node: SgNode, scope: Scope, pattern: Code, value: Code): Code {
  declare(scope, pattern, value);
  return assign(node, scope, pattern, value);
}

function lowerIf([clause, ...rest]: SgNode[], scope: Scope): Code {
  if (!clause) return NOTHING;
  const test = clause.field("condition");
  if (!test) return field(clause, "body", scope);
  return branch(test, lowerPython(test, scope), [field(clause, "consequence", scope), lowerIf(rest, scope)]);
}

function lowerTry(node: SgNode, scope: Scope): Code {
  const clauses = (kind: string) => node.namedChildren().filter((clause) => clause.is(kind));
  const parts = [field(node, "body", scope), ...lowerAll(lowerPython, clauses("else_clause"), scope)];
  const handlers = clauses("except_clause").map((clause): Handler => {
    const pieces = children(clause, scope);
    return { error: pieces[0]?.type === "assign" ? pieces[0].targets : [], body: pieces.at(-1) ?? NOTHING };
  });
  const after = lowerPython(clauses("finally_clause")[0], scope);
  return { type: "try", body: { type: "block", parts }, handlers, after, line: lineOf(node) };
}

function lowerFunction(node: SgNode, scope: Scope): Code {
  return define(node, scope, { kind: "function", name: textOf(node.field("name")) }, (inner) => {
    for (const given of node.field("parameters")?.namedChildren() ?? []) {
      const name = lowerPython(given.field("name") ?? given.namedChildren()[0] ?? given, inner);
      if (name.type === "name") parameter(inner, name, lowerPython(given.field("value") ?? given.field("type"), scope));
    }
    const body = field(node, "body", inner);
    return node.is("lambda") ? { type: "exit", how: "return", value: body } : body;
  });
}

function imports(node: SgNode, scope: Scope): Code {
  const module = textOf(node.field("module_name"));
  for (const item of node.fieldChildren("name")) {
    const name = textOf(item.field("name") ?? item);
    const local = textOf(item.field("alias")) || name.replace(/\..*/, "");
    scope.bind(local, { type: "import", from: module || name, name });
  }
  return NOTHING;
}
