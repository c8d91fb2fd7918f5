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
import { type Code, NOTHING, namesOf, type Scope, SELF } from "./tree.ts";

const FUNCTIONS = "arrow_function function_expression generator_function";
const TYPES = "type_annotation type_arguments type_alias_declaration interface_declaration abstract_method_signature";

const field = (node: SgNode, name: string, scope: Scope): Code => lowerJavaScript(node.field(name), scope);
const children = (node: SgNode, scope: Scope): Code[] => lowerAll(lowerJavaScript, node.namedChildren(), scope);
const first = (node: SgNode, scope: Scope): Code => children(node, scope)[0] ?? NOTHING;
const condition = (node: SgNode): string => textOf(node.field("condition")).replace(/^\((.*)\)$|;$/s, "$1");

/** JavaScript and TypeScript, whose grammars share their node kinds. */
export const lowerJavaScript: Lower = lowerWith(() => ({
  ...each(`comment null undefined regex decorator jsx_element jsx_self_closing_element ${TYPES}`, () => NOTHING),
  ...each("number true false", literal),
  ...each("identifier type_identifier shorthand_property_identifier_pattern", (node) => named(node.text())),
  ...each("this super", () => named(SELF)),
  ...each("program statement_block class_body", (node, scope) => ({ type: "block", parts: children(node, scope) })),
  ...each("array object", (node, scope) => ({ type: "group", parts: children(node, scope) })),
  ...each("as_expression satisfies_expression", first),
  ...each(`${FUNCTIONS} function_declaration generator_function_declaration method_definition`, (node, scope) =>
    lowerFunction(node, scope, textOf(node.field("name"))),
  ),
  ...each("class class_declaration abstract_class_declaration", lowerClass),
  ...each("variable_declarator public_field_definition field_definition enum_assignment", lowerDeclarator),
  ...each("pair pair_pattern", (node, scope) => ({
    type: "pair",
    key: field(node, "key", scope),
    value: lowerValue(node.field("value"), scope, textOf(node.field("key"))),
  })),
  ...each("call_expression new_expression", lowerCall),
  ...each("assignment_pattern object_assignment_pattern", lowerDeclarator),
  property_identifier: (node) => text(node.text()),
  shorthand_property_identifier: (node) => ({ type: "pair", key: text(node.text()), value: named(node.text()) }),
  string: (node) => text(node.text().slice(1, -1)),
  template_string(node, scope) {
    const holes = node.namedChildren().filter((part) => part.is("template_substitution"));
    return text(node.text().slice(1, -1), lowerAll(lowerJavaScript, holes, scope));
  },
  member_expression: (node, scope) => ({
    type: "member",
    object: field(node, "object", scope),
    name: textOf(node.field("property")),
  }),
  subscript_expression: (node, scope) => subscript(field(node, "object", scope), field(node, "index", scope)),
  assignment_expression: (node, scope) => assign(node, scope, field(node, "left", scope), field(node, "right", scope)),
  augmented_assignment_expression: (node, scope) =>
    assign(node, scope, field(node, "left", scope), field(node, "right", scope), true),
  if_statement: (node, scope) =>
    branch(node.field("condition")?.namedChildren()[0] ?? node, field(node, "condition", scope), [
      field(node, "consequence", scope),
      field(node, "alternative", scope),
    ]),
  switch_statement: lowerSwitch,
  ...each("while_statement do_statement", (node, scope) =>
    loop(node, {
      form: node.is("do_statement") ? "do" : "while",
      head: field(node, "condition", scope),
      source: condition(node),
      body: field(node, "body", scope),
    }),
  ),
  for_statement: (node, scope) => ({
    type: "block",
    parts: [
      field(node, "initializer", scope),
      loop(node, {
        form: "while",
        head: field(node, "condition", scope),
        source: condition(node),
        body: field(node, "body", scope),
      }),
    ],
  }),
  for_in_statement: (node, scope) =>
    loop(node, {
      form: "each",
      targets: declare(scope, field(node, "left", scope)),
      head: field(node, "right", scope),
      source: `${textOf(node.field("left"))} of ${textOf(node.field("right"))}`,
      body: field(node, "body", scope),
    }),
  try_statement(node, scope) {
    const body = field(node, "body", scope);
    const handlers = node.fieldChildren("handler").map((clause) => ({
      error: declare(scope, field(clause, "parameter", scope)),
      body: field(clause, "body", scope),
    }));
    return { type: "try", body, handlers, after: field(node, "finalizer", scope), line: lineOf(node) };
  },
  return_statement: (node, scope) => ({ type: "exit", how: "return", value: first(node, scope) }),
  throw_statement: (node, scope) => ({ type: "exit", how: "throw", value: first(node, scope) }),
  break_statement: () => ({ type: "exit", how: "break", value: NOTHING }),
  continue_statement: () => ({ type: "exit", how: "continue", value: NOTHING }),
  import_statement(node, scope) {
    const from = textOf(node.field("source")).slice(1, -1);
    const clause = node.text().replace(/^import|\btype\s|\bfrom\s*["'].*/gs, "");
    for (const [, name = "", local = name] of clause.matchAll(/([\w$*]+)(?:\s+as\s+([\w$]+))?/g)) {
      scope.bind(local, { type: "import", from, name });
    }
    return NOTHING;
  },
}));

/** A function written as a value takes the name that it is given. */
function lowerValue(node: SgNode | null, scope: Scope, name: string): Code {
  const isFunction = node && FUNCTIONS.split(" ").includes(String(node.kind()));
  return isFunction ? lowerFunction(node, scope, name) : lowerJavaScript(node, scope);
}

function lowerDeclarator(node: SgNode, scope: Scope): Code {
  const left = node.field("name") ?? node.field("property") ?? node.field("left");
  const given = lowerJavaScript(left, scope);
  const pattern = scope.about.kind === "class" || given.type === "text" ? named(textOf(left)) : given;
  const value = lowerValue(node.field("value") ?? node.field("right"), scope, textOf(left));
  const [from] = value.type === "call" && /^(require|import)$/.test(namesOf(value).join(".")) ? value.args : [];
  for (const [name = ""] of declare(scope, pattern, value).map(namesOf)) {
    if (from?.type === "text") scope.bindings.set(name, { type: "import", from: from.value, name });
  }
  return assign(node, scope, pattern, value);
}

function lowerCall(node: SgNode, scope: Scope): Code {
  const callee = lowerJavaScript(node.field("function") ?? node.field("constructor"), scope);
  if (namesOf(callee).join(".") === "process.exit") return { type: "exit", how: "quit", value: NOTHING };
  const list = node.field("arguments");
  if (!list) return callee;
  return call(callee, list.is("arguments") ? children(list, scope) : [lowerJavaScript(list, scope)], list);
}

/** A `break` that ends a case leaves the switch, not the loop around it. */
function lowerSwitch(node: SgNode, scope: Scope): Code {
  const withoutBreak = (code: Code): Code => {
    if (code.type === "exit" && code.how === "break") return NOTHING;
    if (code.type === "branch") return { ...code, arms: [withoutBreak(code.arms[0]), withoutBreak(code.arms[1])] };
    return code.type === "block" ? { ...code, parts: code.parts.map(withoutBreak) } : code;
  };
  const test = field(node, "value", scope);
  return (node.field("body")?.namedChildren() ?? [])
    .map((arm) => withoutBreak({ type: "block", parts: children(arm, scope) }))
    .reduceRight((rest, arm) => branch(node.field("value") ?? node, test, [arm, rest]), NOTHING);
}

function lowerFunction(node: SgNode, scope: Scope, name: string): Code {
  return define(node, scope, { kind: "function", name }, (inner) => {
    for (const given of node.field("parameters")?.namedChildren() ?? node.fieldChildren("parameter")) {
      if (given.is("comment")) continue;
      const value = given.field("value") ?? given.field("type")?.namedChildren()[0];
      parameter(inner, lowerJavaScript(given.field("pattern") ?? given, inner), lowerJavaScript(value, scope));
    }
    const body = field(node, "body", inner);
    return body.type === "block" ? body : { type: "exit", how: "return", value: body };
  });
}

function lowerClass(node: SgNode, scope: Scope): Code {
  return define(node, scope, { kind: "class", name: textOf(node.field("name")) }, (inner) => {
    const heritage = node.namedChildren().find((part) => part.is("class_heritage"));
    if (heritage) inner.bases.push(first(heritage, scope));
    return field(node, "body", inner);
  });
}
