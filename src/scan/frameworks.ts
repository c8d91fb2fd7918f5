import { numberOf } from "./cap.ts";
import { argumentNamed, collect, namesOf, type Scope } from "./code/tree.ts";
import { verifyingCycles } from "./graph/cycles.ts";
import { describeCycle } from "./graph/describe.ts";
import { readGraphs } from "./graph/read.ts";
import type { Project } from "./project.ts";
import type { Framework } from "./rules.ts";
import type { AgentLoop } from "./types.ts";

/** The loops that a file asks a framework to run: the cycles of a graph, and ready-made loops such as `LoopAgent`. */
export function findFrameworkLoops(module: Scope, project: Project): AgentLoop[] {
  return project
    .frameworksIn(module.about.file)
    .flatMap((framework) => [
      ...cyclesIn(module, framework, project),
      ...(framework.loop ? scopesCalling(module, framework.loop.call) : []).flatMap((scope) =>
        readyMade(scope, framework, project),
      ),
    ]);
}

function cyclesIn(module: Scope, { name, graph: rule }: Framework, project: Project): AgentLoop[] {
  if (!rule) return [];
  return readGraphs(scopesCalling(module, rule.create, rule.node, rule.edge, rule.branch), rule, project)
    .flatMap((graph) => verifyingCycles(graph, project.rules))
    .map((cycle) => ({ kind: rule.kind, framework: name, ...describeCycle(cycle, rule.cap, project) }));
}

function scopesCalling(scope: Scope, ...names: RegExp[]): Scope[] {
  const mentioned = names.some(({ source }) => new RegExp(source.slice(1, -1)).test(scope.about.text));
  if (!mentioned) return [];
  scope.body();
  return [scope, ...scope.children.flatMap((child) => scopesCalling(child, ...names))];
}

function readyMade(scope: Scope, { name, loop }: Framework, project: Project): AgentLoop[] {
  const { file } = scope.about;
  const calls = collect(scope.body(), "call").filter(({ callee }) => loop?.call.test(namesOf(callee).at(-1) ?? ""));
  return calls.map(({ args, line }) => {
    const limit = loop?.cap && argumentNamed(args, loop.cap);
    const value = limit ? numberOf(limit, scope, project) : null;
    return {
      path: file.path,
      line,
      kind: "framework-loop",
      language: file.language,
      function: scope.about.name || null,
      stop: limit ? ["check", "cap"] : ["check"],
      cap: limit ? { expression: namesOf(limit).join(".") || String(value), value } : null,
      framework: name,
      nested_in: [],
      signal: null,
      model_call: null,
      verifier: null,
      weak_verifier: null,
    };
  });
}
