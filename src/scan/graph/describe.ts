import { capOf, limitIn } from "../cap.ts";
import { collect, namesOf, type Scope } from "../code/tree.ts";
import { readCall } from "../flow/calls.ts";
import type { Project } from "../project.ts";
import type { AgentLoop, Place, Stop } from "../types.ts";
import { hasMonitor, signalIn, signalOf } from "../verifier.ts";
import { type Cycle, hasVerdict } from "./cycles.ts";

/** `capKey` is the framework's own limit on steps, which applies where the graph counts none itself. */
export function describeCycle(
  cycle: Cycle,
  capKey: string | undefined,
  project: Project,
): Omit<AgentLoop, "kind" | "framework"> {
  const { choice, nodes, judge } = cycle;
  const { rules } = project;
  const { file, name } = choice.scope.about;
  const definitions = [choice.router, judge, ...nodes].flatMap(({ definition }) => definition ?? []);
  const [counted] = definitions.flatMap(
    (scope) => capOf(limitIn("", [scope.about.text], project), scope, project) ?? [],
  );
  const configured = capKey && new RegExp(`(?:${capKey})["']?\\s*[:=]\\s*([\\w.]+)`).exec(file.text)?.at(-1);
  const cap = counted ?? capOf(configured, choice.scope, project);

  const [router = "", judging = ""] = [choice.router, judge].map(({ definition }) => definition?.about.text ?? "");
  const title = judge.name || judge.label;
  const byModel = judge.definition ? modelCallIn(judge.definition, project) !== undefined : !signalOf(title, rules);
  const signal = signalIn([router], `${router}\n${judging}`, rules) ?? (byModel ? undefined : signalOf(title, rules));
  const onlyCounts =
    counted && !hasVerdict(choice.router, rules) && (router.match(/\b(if|and|or)\b|&&|\|\||\? /g)?.length ?? 0) <= 1;
  const stop: Stop[] = onlyCounts ? [] : [byModel ? "model" : "check"];
  if (hasMonitor(router + judging)) stop.push("monitor");
  const place = judge.definition?.about ?? { file, line: choice.line };
  const workers = nodes.filter((node) => node !== judge).flatMap(({ definition }) => definition ?? []);
  return {
    path: file.path,
    line: choice.line,
    language: file.language,
    function: name || null,
    stop: cap ? [...stop, "cap"] : stop,
    cap,
    nested_in: [],
    signal: signal ?? null,
    model_call: workers.flatMap((scope) => modelCallIn(scope, project) ?? [])[0] ?? null,
    verifier: { name: title, path: place.file.path, line: place.line },
    weak_verifier: byModel ? "self-graded" : signal ? null : "boolean",
  };
}

function modelCallIn(scope: Scope, project: Project, depth = 3): Place | undefined {
  for (const call of collect(scope.body(), "call")) {
    const { name, model, soundsLikeModel, definition } = readCall(call, scope, project);
    const invokes = /^a?invoke$/.test(namesOf(call).at(-1) ?? "");
    if (model || soundsLikeModel === "clearly" || invokes)
      return { name, path: scope.about.file.path, line: call.line };
    const callee = depth > 0 ? definition() : undefined;
    const found = callee && modelCallIn(callee, project, depth - 1);
    if (found) return found;
  }
  return undefined;
}
