import { argumentNamed, type Code, childrenOf, collect, keyOf, namesOf, type Scope } from "../code/tree.ts";
import type { Project } from "../project.ts";
import type { Framework } from "../rules.ts";

export interface GraphNode {
  name: string;
  /** The names of what runs there, such as `this.grade_answer` or `ToolNode`. */
  label: string;
  definition?: Scope;
}

/** A choice of the next node: a conditional edge, or a node that jumps by itself. */
export interface Choice {
  from: string;
  to: string[];
  router: GraphNode;
  scope: Scope;
  line: number;
}

export interface Graph {
  nodes: Map<string, GraphNode>;
  edges: [from: string, to: string][];
  choices: Choice[];
}

type GraphRule = NonNullable<Framework["graph"]>;

/** The graphs that one file builds, in whichever of its functions. Each runs from one constructor to the next. */
export function readGraphs(scopes: Scope[], rule: GraphRule, project: Project): Graph[] {
  const begin = (): Graph => ({ nodes: new Map(), edges: [], choices: [] });
  const graphs = [begin()];
  const calls = scopes.flatMap((scope) => collect(scope.body(), "call").map((call) => ({ call, scope })));
  for (const { call, scope } of calls.sort((a, b) => a.call.line - b.call.line)) {
    const verb = namesOf(call.callee).at(-1) ?? "";
    const graph = graphs.at(-1) ?? begin();
    if (rule.create.test(verb)) graphs.push(begin());
    if (![rule.node, rule.edge, rule.branch].some((method) => method.test(verb))) continue;
    const [first, second, third] = call.args.map((arg) => (arg.type === "pair" ? arg.value : arg));
    if (!first) continue;
    const [name = ""] = nodeNames(first, scope, project);
    if (rule.node.test(verb))
      addNode(graph, nodeOf(name, second ?? first, scope, project), { scope, line: call.line }, rule, project);
    else if (second && rule.edge.test(verb)) {
      const [to = ""] = nodeNames(second, scope, project);
      graph.edges.push(...nodeNames(first, scope, project).map((from): [string, string] => [from, to]));
    } else if (second) {
      const router = nodeOf("", second, scope, project);
      const listed = third && project.valueOf(third, scope);
      const to =
        listed?.code.type === "group"
          ? nodeNames(listed.code, listed.scope, project)
          : namesIn(router.definition, project);
      graph.choices.push({ from: name, to, router, scope, line: call.line });
    }
  }
  return graphs;
}

function addNode(
  graph: Graph,
  node: GraphNode,
  where: Pick<Choice, "scope" | "line">,
  { jump }: GraphRule,
  project: Project,
): void {
  graph.nodes.set(node.name, node);
  const { definition } = node;
  const jumps = jump && definition && collect(definition.body(), "call").some(({ args }) => argumentNamed(args, jump));
  if (jumps) graph.choices.push({ from: node.name, to: namesIn(definition, project, jump), router: node, ...where });
}

function nodeOf(name: string, action: Code, scope: Scope, project: Project): GraphNode {
  const { code } = project.valueOf(action, scope);
  const label = [action, ...(code.type === "call" ? [code] : [])].flatMap(namesOf).join(" ");
  const definition =
    project.functionOf(action, scope) ?? (code.type === "call" ? project.functionOf(code.callee, scope) : undefined);
  return { name, label, definition };
}

/** The nodes that `code` names: a string, a constant, a function, or a list or map of those. */
function nodeNames(code: Code, scope: Scope, project: Project): string[] {
  if (code.type === "pair") return nodeNames(code.value, scope, project);
  if (code.type === "group") return code.parts.flatMap((part) => nodeNames(part, scope, project));
  const { code: value } = project.valueOf(code.type === "member" && code.name === "value" ? code.object : code, scope);
  return value.type === "text"
    ? [value.value]
    : namesOf(code)
        .filter((name) => name !== "value")
        .slice(-1);
}

/** Every name that a router may return, or give to `key`. Those that are no node's do no harm. */
function namesIn(router: Scope | undefined, project: Project, key?: RegExp): string[] {
  if (!router) return [];
  const leaves = (code: Code): Code[] =>
    /^(text|name|member)$/.test(code.type) ? [code] : childrenOf(code).flatMap(leaves);
  const body = router.body();
  const chosen = key
    ? collect(body, "pair").filter((pair) => key.test(keyOf(pair)))
    : collect(body, "exit").filter(({ how }) => how === "return");
  const direct = chosen.flatMap(({ value }) => leaves(value));
  const variables = direct.flatMap(namesOf);
  const assigned = collect(body, "assign").filter(({ targets }) =>
    targets.some(
      (target) => variables.includes(namesOf(target).join(".")) || /^(next|goto)/.test(namesOf(target).join(".")),
    ),
  );
  const own = [...direct, ...assigned.flatMap(({ value }) => leaves(value))].flatMap((leaf) =>
    nodeNames(leaf, router, project),
  );
  return [...own, ...router.children.flatMap((inner) => namesIn(inner, project, key))];
}
