import { type Call, type Code, type CodeOf, keyOf, type Loop, type Scope } from "../code/tree.ts";
import type { Project } from "../project.ts";
import { CallWalk } from "./call-walk.ts";
import { type CallReading, readCall } from "./calls.ts";
import { CAUGHT_ERROR, COMPLAINT, checkOfCall, checkOfValue } from "./checks.ts";
import { CLEAN, decidedBy, type Flow, Memory, merge } from "./memory.ts";
import { type Role, type Step, Steps } from "./steps.ts";
import { type Departure, type Frame, memoriesOf, noDepartures } from "./walk.ts";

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
  tests: string[];
}

const DEEPEST_CALL = 5;
/** How much code is followed below one call of the loop's own. */
const CODE_PER_CALL = 3000;

const readings = new WeakMap<Call, CallReading>();

/** Goes twice round a repetition, so that what the first round leaves behind is seen arriving in the second. */
export function traceSite(site: Site, project: Project, isAgentLoop: (site: Site) => boolean): Trace {
  return new Tracer(site, project, isAgentLoop).trace();
}

class Tracer extends CallWalk {
  readonly #site: Site;
  readonly #project: Project;
  readonly #isAgentLoop: (site: Site) => boolean;
  readonly #steps = new Steps();
  readonly #tests: Trace["tests"] = [];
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
    this.running.push(site.scope);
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
    const { says } = this.#project.rules;
    // An error that only picks the next model or temperature tells the model nothing.
    if (code.type === "pair" && says("setting", keyOf(code))) return CLEAN;
    return this.#markReprompt(code, super.run(code, frame), frame);
  }

  /** A name such as `fix_prompt` tells the model that it was wrong, whether it is passed on or filled in first. */
  #markReprompt(code: Code, flow: Flow, frame: Frame): Flow {
    const { says } = this.#project.rules;
    const isReprompt =
      (code.type === "name" || code.type === "member") && this.#isReaction(frame) && says("reprompt", code.name);
    return isReprompt ? this.#complain(flow, frame) : flow;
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

  #add(role: Role, name: string, input: Flow, { scope, depth }: Frame, line = this.#line): Flow {
    return this.#steps.add(role, { name, scope, depth, line }, input);
  }

  protected call(call: Call, frame: Frame): Flow {
    const { rules } = this.#project;
    const reading = readings.get(call) ?? readCall(call, frame.scope, this.#project);
    readings.set(call, reading);
    const { name, verb } = reading;
    const object = call.callee.type === "member" ? call.callee.object : undefined;
    const place = object && this.placeOf(object, frame);
    // A method of `this` is not taken to read every field of it.
    const held = place === frame.self ? CLEAN : this.read(object ?? call.callee, frame);
    const args = call.args.map((arg) => this.run(arg, frame));
    const input = args.reduce(merge, object ? this.#markReprompt(object, held, frame) : held);
    this.#line = call.line;
    if (!this.memory) return CLEAN;
    if (rules.says("person", name)) return frame.depth <= 1 ? this.#add({ role: "person" }, name, CLEAN, frame) : CLEAN;
    // This comes first, as `log.append` keeps what it is given, unlike `log.info`.
    if (place && place !== frame.self && rules.says("keep", verb))
      this.memory.add(place, args.reduce(merge, this.control));
    if (rules.says("quiet", name)) return input;
    this.#consumed = merge(this.#consumed, input);
    const { loop, scope: own } = this.#site;
    if (!loop && verb === own.about.name && reading.definition() === own) return this.#recur(call, args, frame);

    const outcome = this.#outcomeOf(call, reading, args, input, frame);
    const [key] = verb === "get" ? call.args : [];
    const result = key?.type === "text" ? this.named(key.value, outcome, frame) : this.#markTool(verb, outcome, frame);
    if (frame.scope.about.file.language === "shell") this.store({ type: "name", name: "?" }, result, frame);
    return result;
  }

  /** Runs through a call, and records whether it was a model call, a check or both. */
  #outcomeOf(call: Call, reading: CallReading, args: Flow[], input: Flow, frame: Frame): Flow {
    const steps = this.#steps;
    const [first, start] = [steps.next(), this.visited];
    const definition = this.#definitionWorthEntering(reading, input, frame);
    let result = this.#callbacks(call, reading, input, frame);
    if (definition)
      result = merge(
        result,
        this.#within({ scope: definition }, () => this.runCall(definition, call, args, frame)),
      );
    // An abstract method proves nothing, and neither does a call cut short or a request that no rule knows.
    const isKnown =
      definition && this.visited - start > 4 && this.visited <= this.#budget && !this.#maySendPrompt(definition);
    if (!isKnown || reading.soundsLikeModel) result = merge(result, input);
    const models = steps.among(steps.since(first)).filter((step) => step.role === "model");
    // A prompt's template is often a file, so a function that asks a model is taken to use all that it is given.
    for (const model of models) model.inputs |= args.reduce(merge, CLEAN).data;
    const isGuessed =
      reading.soundsLikeModel === "clearly" || (reading.soundsLikeModel && frame.depth <= 2 && !isKnown);
    if (reading.model || (isGuessed && models.length === 0)) {
      result = this.#add(reading.model ?? { role: "model", agent: false }, reading.name, result, frame, call.line);
    }
    const check = checkOfCall(reading, definition, steps.among(steps.since(first)), this.#project.rules);
    return check ? this.#add(check, reading.name, merge(input, result), frame, call.line) : result;
  }

  #maySendPrompt({ about: { text } }: Scope): boolean {
    return /\b(await|fetch|requests)\b/.test(text) && this.#project.rules.says("prompt", text);
  }

  /** Near the loop any call may matter. Further down, only one on the way to a model or a verifier. */
  #definitionWorthEntering(reading: CallReading, input: Flow, { depth, scope }: Frame): Scope | undefined {
    if (depth === 0) this.#budget = this.visited + CODE_PER_CALL;
    if (depth >= DEEPEST_CALL || this.visited > this.#budget) return undefined;
    const { rules, nearModels } = this.#project;
    const isNotable = reading.check || reading.soundsLikeModel || scope.about.file.language === "shell";
    const isNear = depth === 0 || (depth === 1 && (input.data !== 0n || /^(this\.)?\w+$/.test(reading.name)));
    const isWanted = isNotable || isNear || rules.says("ask", reading.verb) || rules.says("model", reading.name);
    const definition = isWanted ? reading.definition() : undefined;
    if (!definition || this.running.includes(definition)) return undefined;
    return isNotable || input.data !== 0n || nearModels.has(definition.about.file) ? definition : undefined;
  }

  #callbacks(call: Call, { name }: CallReading, input: Flow, frame: Frame): Flow {
    const defers = this.#project.rules.says("defer", name);
    return call.args
      .flatMap((arg) => (arg.type === "define" || defers ? (this.#project.functionOf(arg, frame.scope) ?? []) : []))
      .filter((scope) => frame.depth < DEEPEST_CALL && !this.running.includes(scope))
      .reduce((result, scope) => merge(result, this.runCallback(scope, input, frame)), CLEAN);
  }

  #recur(call: Call, args: Flow[], frame: Frame): Flow {
    const memory = this.memory;
    this.memory = new Memory(memory);
    this.bind(this.#site.scope, call, args, frame);
    this.#recursions.push({ memory: this.memory, flow: this.control, depth: frame.depth });
    this.memory = memory;
    return CLEAN;
  }

  protected named(name: string, value: Flow, frame: Frame, line?: number): Flow {
    if (frame.depth > 1 || !name || !this.#steps.has("model", value.data)) return value;
    const check = checkOfValue(name, this.#steps.among(value.data), this.#project.rules);
    return check ? this.#add(check, name, value, frame, line) : this.#markTool(name, value, frame);
  }

  #markTool(name: string, value: Flow, frame: Frame): Flow {
    const isTool = frame.depth <= 2 && this.#steps.has("model", value.data) && this.#project.rules.says("tool", name);
    return isTool ? this.#add({ role: "tool" }, name, value, frame) : value;
  }

  protected text(text: string, value: Flow, frame: Frame): Flow {
    const complains =
      this.#isReaction(frame) && /\s\S+\s/.test(text) && this.#project.rules.says("complaint", text.slice(0, 300));
    return complains ? this.#complain(value, frame) : value;
  }

  /** Whether what a model said decided that this point is reached. */
  #isReaction({ depth }: Frame): boolean {
    const { control } = this.control;
    return this.#steps.has("model", control) && (depth === 0 || (depth <= 2 && this.#steps.has("check", control)));
  }

  /** "That was invalid, try again" carries a check's result even if it quotes none of it. */
  #complain(value: Flow, frame: Frame): Flow {
    return this.#add(
      COMPLAINT,
      "a test of the output",
      merge(value, { data: this.control.control, control: 0n }),
      frame,
    );
  }

  protected attempt(code: CodeOf<"try">, frame: Frame): Flow {
    const steps = this.#steps;
    const [outer, first] = [this.#consumed, steps.next()];
    this.#consumed = CLEAN;
    this.run(code.body, frame);
    const within = steps.since(first);
    const input = { data: this.#consumed.data | within, control: 0n };
    this.#consumed = merge(outer, this.#consumed);
    // Around a model call in a wrapper, an error is the network's, and says nothing of the answer.
    const isAboutAnswer = steps.has("model", input.data) && (frame.depth === 0 || !steps.has("model", within));
    const isCheck = isAboutAnswer || steps.has("check", within);
    return isCheck ? this.#add(CAUGHT_ERROR, "a caught error", input, frame, code.line) : decidedBy(input);
  }

  protected tested({ source }: CodeOf<"branch">, test: Flow, frame: Frame): void {
    this.#markTool(source, test, frame);
    if (frame.depth === 0) this.#tests.push(source);
  }
}
