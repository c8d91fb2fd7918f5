import { type Candidates, candidateLines, repeatsOneTask } from "./candidates.ts";
import { capOf, countedTo, limitIn } from "./cap.ts";
import { type Code, collect, type Loop, type Scope, type SourceFile } from "./code/tree.ts";
import { checksOf, findFeedback, modelsOf } from "./flow/feedback.ts";
import type { Check, ModelCall, Step } from "./flow/steps.ts";
import { type Site, type Trace, traceSite } from "./flow/trace.ts";
import type { Project } from "./project.ts";
import type { AgentLoop, Stop } from "./types.ts";
import { describeCheck, hasMonitor, placeOf } from "./verifier.ts";

interface Finding {
  trace: Trace;
  model: Step<ModelCall>;
  check?: Step<Check>;
  harness: boolean;
}

/** Finds the `for` and `while` loops and the recursive functions in which a model's work is checked and redone. */
export class LoopFinder {
  readonly #project: Project;
  readonly #candidates = new Map<SourceFile, Candidates>();
  readonly #findings = new WeakMap<Code | Scope, Finding | undefined>();

  constructor(project: Project) {
    this.#project = project;
  }

  hasCandidates(file: SourceFile): boolean {
    return Object.values(this.#candidatesIn(file)).some((lines) => lines.length > 0);
  }

  find(module: Scope): AgentLoop[] {
    const { loops, recursive } = this.#candidatesIn(module.about.file);
    return this.#findIn(module, [...loops, ...recursive]);
  }

  #findIn(scope: Scope, lines: number[]): AgentLoop[] {
    const inside = lines.filter((line) => line >= scope.about.line && line <= scope.about.endLine);
    if (inside.length === 0) return [];
    const loops = collect(scope.body(), "loop");
    const own = [{ scope }, ...loops.map((loop) => ({ scope, loop }))].flatMap((site: Site) => {
      const finding = this.#examine(site);
      return finding ? [this.#describe(site, finding, loops)] : [];
    });
    return [...own, ...scope.children.flatMap((child) => this.#findIn(child, inside))];
  }

  #candidatesIn(file: SourceFile): Candidates {
    const found = this.#candidates.get(file) ?? candidateLines(file, this.#project.rules);
    this.#candidates.set(file, found);
    return found;
  }

  #examine(site: Site): Finding | undefined {
    const key = site.loop ?? site.scope;
    if (this.#findings.has(key)) return this.#findings.get(key);
    // Set first, so that code which reaches itself again ends the search.
    this.#findings.set(key, undefined);
    if (!this.#mayRepeat(site)) return undefined;
    const trace = traceSite(site, this.#project, (inner) => this.#examine(inner) !== undefined);
    const agent = modelsOf(trace).find((model) => model.agent && !model.inner);
    const feedback = findFeedback(trace);
    let finding: Finding | undefined = feedback && { trace, ...feedback, harness: feedback.model.agent };
    if (!finding && agent && site.loop && this.#isHarness(site.loop, trace)) {
      const check = checksOf(trace).find(
        ({ bit, form, seesWorld }) => bit & trace.deciding && form === "call" && seesWorld,
      );
      finding = { trace, model: agent, check, harness: true };
    }
    this.#findings.set(key, finding);
    return finding;
  }

  #mayRepeat({ scope: { about }, loop }: Site): boolean {
    if (!loop) return about.kind === "function" && this.#candidatesIn(about.file).recursive.includes(about.line);
    return repeatsOneTask(loop, this.#project.rules);
  }

  /** An agent finds the last round's work in the files, so nothing need be passed to it: being run again is enough. */
  #isHarness({ form, source }: Loop, trace: Trace): boolean {
    const { rules } = this.#project;
    const models = modelsOf(trace);
    if (trace.steps.some((step) => step.role === "person" && models.some(({ inputs }) => inputs & step.bit)))
      return false;
    const checked = checksOf(trace).some(({ bit, form: how, sure }) => bit & trace.deciding && how === "call" && sure);
    const marked = trace.tests.some((test) => /complete|done|finish|promise/i.test(test));
    if (checked || marked) return true;
    const retries = [source, ...trace.tests].some((test) => rules.says("backoff", test));
    const untilItWorks = models.some(
      ({ bit, name, depth }) =>
        bit & trace.deciding &&
        (/attempt|tries/i.test(source) || (depth === 0 && source.includes(`${name} `) && !source.includes("|"))),
    );
    return !retries && !untilItWorks && (form !== "each" || trace.tests.length > 0 || rules.says("round", source));
  }

  #describe({ scope, loop }: Site, { trace, model, check, harness }: Finding, loops: Loop[]): AgentLoop {
    const { file, name } = scope.about;
    const { line, endLine } = loop ?? scope.about;
    const { tests } = trace;
    const header = loop?.source ?? "";
    const cap = capOf(countedTo(header) ?? limitIn(header, tests, this.#project), scope, this.#project);
    const byModel = check ? check.byModel : true;
    const decided = check
      ? check.form === "error" || trace.steps.some((step) => step.role === "check" && step.bit & trace.deciding)
      : false;
    const stop: Stop[] = [];
    if (decided || modelsOf(trace).some(({ bit }) => bit & trace.deciding)) stop.push(byModel ? "model" : "check");
    const code = file.text
      .split("\n")
      .slice(line - 1, endLine)
      .join("\n");
    if (hasMonitor(code)) stop.push("monitor");
    if (cap) stop.push("cap");
    const plain = byModel ? "critique-revise" : cap ? "capped-loop" : "open-loop";
    const framework =
      model.framework ?? this.#project.frameworksIn(model.scope.about.file).find(({ command }) => !command);
    return {
      path: file.path,
      line,
      kind: !loop ? "recursion" : harness ? "shell-harness" : plain,
      language: file.language,
      function: name || null,
      stop: stop.length > 0 ? stop : ["none"],
      cap,
      framework: framework?.name ?? null,
      nested_in: loops
        .filter((outer) => outer.line < line && outer.endLine >= endLine)
        .map((outer) => outer.line)
        .reverse(),
      model_call: placeOf(model),
      ...describeCheck(check, [header, ...tests], code, this.#project.rules),
    };
  }
}
