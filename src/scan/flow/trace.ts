import { type Call, type Code, type CodeOf, keyOf, type Loop, namesOf, type Scope } from "../code/tree.ts";
import type { Project } from "../project.ts";
import { type CallReading, readCall } from "./calls.ts";
import { CLEAN, decidedBy, type Flow, Memory, merge, type Place } from "./memory.ts";
import { type Check, type Step, Steps } from "./steps.ts";
import { type Departure, type Frame, flowOf, memoriesOf, noDepartures, variableOf, Walk } from "./walk.ts";

/** Something that repeats: a loop in `scope` or, with no `loop`, the function `scope` calling itself. */
export interface Site {
  scope: Scope;
  loop?: Loop;
}

export interface Trace {
  steps: Step[];
  /** The steps whose results decide whether the repetition ends. */
  deciding: bigint;
  /** The conditions tested in the repetition's own function. */
  tests: { source: string; steps: bigint }[];
}

const DEEPEST_CALL = 5;
/** How much code is followed below one call of the loop's own. */
const CODE_PER_CALL = 3000;

const readings = new WeakMap<Call, CallReading>();

/** Goes twice round a repetition, so that what the first round leaves behind is seen arriving in the second. */
export function traceSite(site: Site, project: Project, isAgentLoop: (site: Site) => boolean): Trace {
  return new Tracer(site, project, isAgentLoop).trace();
}

class Tracer extends Walk {
  readonly #site: Site;
  readonly #project: Project;
  readonly #isAgentLoop: (site: Site) => boolean;
  readonly #steps = new Steps();
  readonly #tests: Trace["tests"] = [];
  readonly #running: Scope[];
  /** The paths that reach a recursive call. */
  #recursions: Departure[] = [];
  #budget = 0;
  #line = 0;
  /** Everything that calls have been given since the innermost `try` began. */
  #consumed: Flow = CLEAN;

  constructor(site: Site, project: Project, isAgentLoop: (site: Site) => boolean) {
    super();
    this.#site = site;
    this.#project = project;
    this.#isAgentLoop = isAgentLoop;
    this.#running = [site.scope];
  }

  trace(): Trace {
    const { scope, loop } = this.#site;
    const steps = this.#steps;
    const decisions: Flow[] = [];
    for (; steps.pass < 2 && this.memory; steps.pass++) {
      const frame: Frame = { scope, depth: 0, self: { variable: "this", field: "" }, left: noDepartures() };
      this.control = CLEAN;
      if (loop) {
        const { breaks, head } = this.round(loop, frame);
        const exits = [
          ...breaks,
          ...frame.left.return,
          ...frame.left.throw.filter(({ depth }) => depth === 0),
          ...frame.left.quit,
        ];
        decisions.push(head, ...exits.map(({ flow }) => ({ data: 0n, control: flow.control })));
      } else {
        this.#recursions = [];
        this.run(scope.body(), frame);
        this.memory = Memory.join(memoriesOf(this.#recursions));
        decisions.push(...this.#recursions.map(({ flow }) => flow));
      }
      if (!steps.has("model", steps.since(1n))) break;
    }
    const deciding = decisions.reduce((all, { data, control }) => all | steps.direct(data | control), 0n);
    return { steps: steps.all, deciding, tests: this.#tests };
  }

  protected override run(code: Code, frame: Frame): Flow {
    // An error that only picks the next model or temperature tells the model nothing.
    const isSetting = code.type === "pair" && this.#project.rules.says("setting", keyOf(code));
    return isSetting ? CLEAN : super.run(code, frame);
  }

  protected override loop(loop: Loop, frame: Frame): Flow {
    return this.#within({ scope: frame.scope, loop }, () => super.loop(loop, frame));
  }

  #within(site: Site, run: () => Flow): Flow {
    const inner = Number(this.#isAgentLoop(site));
    this.#steps.innerLoops += inner;
    const flow = run();
    this.#steps.innerLoops -= inner;
    return flow;
  }

  protected call(call: Call, frame: Frame): Flow {
    const { rules } = this.#project;
    const steps = this.#steps;
    const reading = readings.get(call) ?? readCall(call, frame.scope, this.#project);
    readings.set(call, reading);
    const object = call.callee.type === "member" ? call.callee.object : undefined;
    const place = object && this.placeOf(object, frame);
    // A method of `this` is not taken to read every field of it.
    const held = place === frame.self ? CLEAN : this.read(object ?? call.callee, frame);
    const args = call.args.map((arg) => this.run(arg, frame));
    const input = args.reduce(merge, held);
    const where = { name: reading.name, scope: frame.scope, depth: frame.depth, line: call.line };
    this.#line = call.line;
    if (!this.memory) return CLEAN;
    if (rules.says("quiet", reading.name)) return input;
    if (rules.says("person", reading.name)) return steps.add({ role: "person" }, where, CLEAN);
    this.#consumed = merge(this.#consumed, input);
    const site = this.#site;
    if (!site.loop && reading.verb === site.scope.about.name && reading.definition() === site.scope)
      return this.#recur(call, args, frame);

    const first = steps.next();
    const definition = this.#isWorthEntering(reading, input, frame) ? reading.definition() : undefined;
    const entered = definition && this.#enter(reading, definition, call, args, frame);
    const guess = reading.soundsLikeModel === "clearly" || (reading.soundsLikeModel && frame.depth <= 2);
    let result = entered?.result ?? merge(input, this.#callbacks(call, input, frame));
    if (reading.model || (guess && !entered?.conclusive && !steps.has("model", steps.since(first)))) {
      result = steps.add(reading.model ?? { role: "model", agent: false }, where, merge(input, result));
    } else if (!entered && place && place !== frame.self && !reading.check) {
      // An unknown method may keep what it is given, as `append` and `push` do.
      if (MUTATORS.test(reading.verb)) this.memory?.add(place, merge(args.reduce(merge, CLEAN), this.control));
    }
    const check = this.#checkOf(reading, definition, first);
    if (check) result = steps.add(check, where, merge(input, result));
    const [key] = reading.verb === "get" ? call.args : [];
    result = key?.type === "text" ? this.named(key.value, result, frame) : this.#markTool(reading.verb, result, frame);
    if (frame.scope.about.file.language === "shell") this.store({ type: "name", name: "?" }, result, frame);
    return result;
  }

  #checkOf(
    { check, asksForJudgement, verb }: CallReading,
    definition: Scope | undefined,
    first: bigint,
  ): Check | undefined {
    const within = this.#steps.since(first);
    const inside = this.#steps.among(within);
    const asksModel = this.#steps.has("model", within);
    const program = inside.find((step) => step.role === "check" && step.seesWorld);
    const signal = check?.signal ?? (program?.role === "check" ? program.signal : undefined);
    const base = { role: "check", form: "call", definition, within, signal } as const;
    if (!asksModel)
      return check && { ...base, sure: check.sure, byModel: false, seesWorld: check.sure || check.runs || !!program };
    if (check?.sure) return { ...base, sure: true, byModel: !program };
    const { rules } = this.#project;
    const mayJudge = asksForJudgement || (check && !rules.says("ask", verb) && !/exec|apply|build/i.test(verb));
    return mayJudge && !rules.says("revise", verb) ? { ...base, sure: false, byModel: true } : undefined;
  }

  /** Near the loop any call may matter. Further down, only one on the way to a model or a verifier. */
  #isWorthEntering({ name, verb, check, soundsLikeModel }: CallReading, input: Flow, { depth, scope }: Frame): boolean {
    if (depth === 0) this.#budget = this.visited + CODE_PER_CALL;
    if (depth >= DEEPEST_CALL || this.visited > this.#budget) return false;
    if (depth === 0 || check || soundsLikeModel || scope.about.file.language === "shell") return true;
    const { rules } = this.#project;
    return (
      rules.says("ask", verb) ||
      rules.says("model", name) ||
      (depth === 1 && (input.data !== 0n || /^(this\.)?\w+$/.test(name)))
    );
  }

  /** Follows a call into the project's own function. It is `conclusive` if nothing in it was left unread. */
  #enter(
    reading: CallReading,
    scope: Scope,
    call: Call,
    args: Flow[],
    caller: Frame,
  ): { result: Flow; conclusive: boolean } | undefined {
    const matters =
      reading.check ||
      reading.soundsLikeModel ||
      this.#project.nearModels.has(scope.about.file) ||
      args.some(({ data }) => data);
    if (!matters || this.#running.includes(scope)) return undefined;
    const object = call.callee.type === "member" ? call.callee.object : call.callee;
    const isMethod = scope.about.parent?.about.kind === "class";
    const self = (isMethod && this.placeOf(object, caller)) || caller.self;
    const [start, first, given] = [this.visited, this.#steps.next(), args.reduce(merge, CLEAN)];
    this.#bind(scope, call, args, caller);
    const result = this.#within({ scope }, () => this.#runFunction(scope, self, caller));
    // An abstract method or a thin wrapper proves nothing, and neither does a call cut short.
    const isWhole = this.visited - start > 4 && this.visited <= this.#budget;
    const conclusive =
      isWhole &&
      !(
        reading.soundsLikeModel === "clearly" ||
        (/\b(await|fetch|requests)\b/.test(scope.about.text) && this.#project.rules.says("prompt", scope.about.text))
      );
    // A prompt's template is often a file, so a function that asks a model is taken to use all that it is given.
    for (const step of this.#steps.among(this.#steps.since(first)))
      if (step.role === "model") step.inputs |= given.data;
    return { result: conclusive && !reading.soundsLikeModel ? result : merge(given, result), conclusive };
  }

  #runFunction(scope: Scope, self: Place, caller: Frame): Flow {
    const control = this.control;
    const before = new Memory(this.memory);
    const frame: Frame = {
      scope,
      depth: caller.depth + 1,
      self,
      left: { ...noDepartures(), throw: caller.left.throw, quit: caller.left.quit },
    };
    this.#running.push(scope);
    const printed = this.run(scope.body(), frame);
    this.#running.pop();
    this.memory = Memory.join([this.memory, ...memoriesOf(frame.left.return)]) ?? before;
    for (const name of scope.bindings.keys()) this.memory.forget(`${scope.id}:${name}`);
    this.control = control;
    const yieldsAll = scope.about.file.language === "shell" || /\byield\b/.test(scope.about.text);
    return merge(flowOf(frame.left.return), yieldsAll ? printed : CLEAN);
  }

  /** A function passed as an argument is taken to be called with the rest. */
  #callbacks(call: Call, input: Flow, frame: Frame): Flow {
    let result = CLEAN;
    for (const arg of call.args) {
      const scope =
        arg.type === "define"
          ? arg.scope
          : /partial|thread|executor|retry|submit/i.test(namesOf(call.callee).join()) &&
            this.#project.functionOf(arg, frame.scope);
      if (!scope || frame.depth >= DEEPEST_CALL || this.#running.includes(scope)) continue;
      if (!this.#site.loop && scope === this.#site.scope) continue;
      scope.body();
      for (const name of scope.parameters.flat()) this.store({ type: "name", name }, input, { ...frame, scope });
      result = merge(result, this.#runFunction(scope, frame.self, frame));
    }
    return result;
  }

  #bind(scope: Scope, call: Call, args: Flow[], caller: Frame): void {
    scope.body();
    const given = new Map<string, { flow: Flow; place?: Place }>();
    call.args.forEach((arg, position) => {
      const keyword = arg.type === "pair" && scope.parameters.find(([name]) => name === keyOf(arg));
      const names =
        keyword || (arg.type === "pair" ? undefined : scope.parameters[position]) || scope.parameters.at(-1) || [];
      const place = names.length === 1 ? this.placeOf(arg.type === "pair" ? arg.value : arg, caller) : undefined;
      for (const name of names) {
        const earlier = given.get(name);
        given.set(name, {
          flow: merge(earlier?.flow ?? CLEAN, args[position] ?? CLEAN),
          place: earlier ? undefined : place,
        });
      }
    });
    for (const name of scope.bindings.keys()) {
      const variable = variableOf(name, scope);
      const { flow = CLEAN, place } = given.get(name) ?? {};
      const isWhole = place && scope !== this.#site.scope && this.memory?.read(place).data === flow.data;
      if (isWhole) this.aliases.set(variable, place);
      else this.aliases.delete(variable);
      this.memory?.write({ variable, field: "" }, flow);
    }
  }

  #recur(call: Call, args: Flow[], frame: Frame): Flow {
    const memory = this.memory;
    this.memory = new Memory(memory);
    this.#bind(this.#site.scope, call, args, frame);
    this.#recursions.push({ memory: this.memory, flow: this.control, depth: frame.depth });
    this.memory = memory;
    return CLEAN;
  }

  protected named(name: string, value: Flow, frame: Frame, line = this.#line): Flow {
    const { rules } = this.#project;
    if (frame.depth > 1 || !name || !this.#steps.has("model", value.data)) return value;
    const sure = rules.says("finding", name);
    if (!sure && !rules.says("outcome", name)) return this.#markTool(name, value, frame);
    const byModel = this.#steps
      .among(value.data)
      .findLast((step) => step.role === "model" || (step.role === "check" && step.form === "call"));
    const check: Check = { role: "check", form: "value", sure, byModel: byModel?.role !== "check" || byModel.byModel };
    return this.#steps.add(check, { name, scope: frame.scope, depth: frame.depth, line }, value);
  }

  #markTool(name: string, value: Flow, frame: Frame): Flow {
    const isTool = frame.depth <= 2 && this.#steps.has("model", value.data) && this.#project.rules.says("tool", name);
    return isTool
      ? this.#steps.add({ role: "tool" }, { name, scope: frame.scope, depth: frame.depth, line: this.#line }, value)
      : value;
  }

  /** "That was invalid, try again" carries a check's result even if it quotes none of it. */
  protected text(text: string, value: Flow, frame: Frame): Flow {
    const { control } = this.control;
    const isReaction = this.#steps.has("model", control) && (frame.depth === 0 || this.#steps.has("check", control));
    if (!isReaction || !/\s\S+\s/.test(text) || !this.#project.rules.says("complaint", text.slice(0, 300)))
      return value;
    const check: Check = { role: "check", form: "complaint", sure: true, byModel: false };
    return this.#steps.add(
      check,
      { name: "a test of the output", scope: frame.scope, depth: frame.depth, line: this.#line },
      merge(value, { data: control, control: 0n }),
    );
  }

  protected attempt(code: CodeOf<"try">, frame: Frame): Flow {
    const [outer, first] = [this.#consumed, this.#steps.next()];
    this.#consumed = CLEAN;
    this.run(code.body, frame);
    const consumed = this.#consumed;
    this.#consumed = merge(outer, consumed);
    const within = this.#steps.since(first);
    const asksModel = this.#steps.has("model", within);
    // Around a bare model call, an error is the network's, and says nothing of the answer.
    const judged =
      this.#steps.has("model", consumed.data & (asksModel ? within : -1n)) && (frame.depth === 0 || !asksModel);
    const input = { data: consumed.data | within, control: 0n };
    if (!judged && !(frame.depth === 0 && within) && !this.#steps.has("check", within)) return decidedBy(input);
    const check: Check = { role: "check", form: "error", sure: true, byModel: false };
    return this.#steps.add(
      check,
      { name: "a caught error", scope: frame.scope, depth: frame.depth, line: code.line },
      input,
    );
  }

  protected tested({ source }: CodeOf<"branch">, test: Flow, frame: Frame): void {
    this.#markTool(source, test, frame);
    if (frame.depth === 0) this.#tests.push({ source, steps: test.data | test.control });
  }
}

const MUTATORS = /^(append|push|add|extend|insert|unshift|update|set|put|write|record|store|save|remember|enqueue)/i;
