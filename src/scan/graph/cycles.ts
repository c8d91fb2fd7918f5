import { collect } from "../code/tree.ts";
import type { Rules } from "../rules.ts";
import type { Choice, Graph, GraphNode } from "./read.ts";

export interface Cycle {
  choice: Choice;
  nodes: GraphNode[];
  /** The node or router that judges the work. */
  judge: GraphNode;
}

/** The cycles in which work is judged and redone. All nodes share the state, so a verdict is taken to reach them. */
export function verifyingCycles(graph: Graph, rules: Rules): Cycle[] {
  const cycles = graph.choices.flatMap((choice) => {
    const ways = [...new Set(choice.to)].flatMap((next) => {
      const nodes = pathBetween(graph, next, choice.from)?.map((name) => graph.nodes.get(name) ?? { name, label: "" });
      const judge = nodes && judgeOf(choice, nodes, rules);
      return nodes && judge ? [{ choice, nodes, judge }] : [];
    });
    return ways.sort((a, b) => a.nodes.length - b.nodes.length).slice(0, 1);
  });
  // One cycle may pass several choices. It is reported at the one that acts on the verdict.
  const actsOnVerdict = ({ choice, judge }: Cycle) => judge === choice.router || judge.name === choice.from;
  const acting = cycles.filter(actsOnVerdict).flatMap(({ nodes }) => nodes.map(({ name }) => name));
  return cycles.filter((cycle) => actsOnVerdict(cycle) || !acting.includes(cycle.judge.name));
}

/** The nodes of a shortest path, both ends included. */
function pathBetween({ edges, choices }: Graph, start: string, end: string): string[] | undefined {
  const paths = new Map([[start, [start]]]);
  for (const [name, path] of paths) {
    if (name === end) return path;
    const fixed = edges.filter(([from]) => from === name).map(([, to]) => to);
    for (const next of [...fixed, ...choices.filter(({ from }) => from === name).flatMap(({ to }) => to)]) {
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return undefined;
}

function judgeOf({ router, from }: Choice, nodes: GraphNode[], rules: Rules): GraphNode | undefined {
  const is = (word: "person" | "redo" | "tool") => (node: GraphNode) =>
    namesOfNode(node).some((name) => rules.says(word, name));
  const judges = (node: GraphNode) =>
    !is("person")(node) && namesOfNode(node).some((name) => rules.says("check", name) && !rules.says("make", name));
  const source = nodes.find(({ name }) => name === from);
  if (!source) return undefined;
  // A choice between calling a tool and going on is no verdict, whatever the node that makes it is called.
  const callsTools =
    is("tool")(router) || /tool_?calls/i.test(router === source ? "" : (router.definition?.about.text ?? ""));
  if (callsTools && nodes.length <= 2 && nodes.some(is("tool")) && !is("redo")(source)) return undefined;
  const named = [source, router, ...nodes].find(judges);
  if (named || nodes.some(is("person"))) return named;
  if (is("redo")(source)) return source;
  if (callsTools) return undefined;
  if (nodes.some(is("redo"))) return source;
  if (nodes.some(is("tool"))) return undefined;
  return (
    nodes.find(({ name }) => /^check|check$/i.test(name)) ??
    (nodes.length > 1 && hasVerdict(router, rules) ? source : undefined)
  );
}

const namesOfNode = ({ name, label }: GraphNode): string[] => [name, ...label.split(" ")];

/** Whether a router's conditions read something like a score, an error or a critique. */
export function hasVerdict({ name, definition }: GraphNode, rules: Rules): boolean {
  if (!definition) return false;
  const body = definition.body();
  const keys = collect(body, "text")
    .map(({ value }) => value)
    .filter((value) => /^\w+$/.test(value));
  const everything = [...collect(body, "member"), ...collect(body, "name")].map((code) => code.name).concat(keys);
  // A node that routes by itself does much else, so only its conditions count.
  const read = name ? collect(body, "branch").map(({ source }) => source) : everything;
  return read.some((word) => rules.says("finding", word) || rules.says("outcome", word));
}
