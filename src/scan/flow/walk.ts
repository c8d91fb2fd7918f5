import {
  ANY_ITEM,
  type Call,
  type Code,
  type CodeOf,
  type Loop,
  NOTHING,
  namesOf,
  type Scope,
  SELF,
} from "../code/tree.ts";
import { CLEAN, decidedBy, type Flow, Memory, merge, type Place } from "./memory.ts";

/** One function being run through. */
export interface Frame {
  scope: Scope;
  depth: number;
  /** The object that `this` is. */
  self: Place;
  /** The paths that have left so far, by how they left. */
  left: Record<CodeOf<"exit">["how"], Departure[]>;
}

export interface Departure {
  memory: Memory;
  /** What left with it, and what decided that it left. */
  flow: Flow;
  depth: number;
}

export const noDepartures = (): Frame["left"] => ({ break: [], continue: [], return: [], throw: [], quit: [] });
export const memoriesOf = (departures: Departure[]): Memory[] => departures.map(({ memory }) => memory);
export const flowOf = (departures: Departure[]): Flow => departures.map(({ flow }) => flow).reduce(merge, CLEAN);

/**
 * Runs through code, following where values go instead of computing them: both arms of a branch, and once round a loop.
 * It knows nothing of models; a subclass says what calls, names and errors mean.
 */
export abstract class Walk {
  /** Undefined after a `return` or the like, until paths meet again. */
  protected memory: Memory | undefined = new Memory();
  /** What decided that this point is reached. */
  protected control: Flow = CLEAN;
  /** Parameters that name a caller's object, so that a change to one is seen by the other. */
  protected readonly aliases = new Map<string, Place>();
  protected visited = 0;

  protected abstract call(call: Call, frame: Frame): Flow;
  /** A value as it is read from a field, or given to a variable, of that name. */
  protected abstract named(name: string, value: Flow, frame: Frame, line?: number): Flow;
  protected abstract text(text: string, value: Flow, frame: Frame): Flow;
  /** Runs the body of a `try`, and gives the flow of an error from it. */
  protected abstract attempt(code: CodeOf<"try">, frame: Frame): Flow;
  protected abstract tested(code: CodeOf<"branch">, test: Flow, frame: Frame): void;

  protected run(code: Code, frame: Frame): Flow {
    if (!this.memory) return CLEAN;
    this.visited++;
    switch (code.type) {
      case "name":
        return this.read(code, frame);
      case "member":
        return this.named(code.name, this.read(code, frame), frame);
      case "text":
        return this.text(code.value, this.runAll(code.parts, frame), frame);
      case "pair":
        return this.run(code.value, frame);
      case "group":
      case "block":
        return this.runAll(code.parts, frame);
      case "assign":
        return this.#assign(code, frame);
      case "branch":
        return this.#branch(code, frame);
      case "try":
        return this.#try(code, frame);
      case "exit":
        return this.#exit(code, frame);
      case "loop":
        return this.loop(code, frame);
      case "call":
        return this.call(code, frame);
      default:
        return CLEAN;
    }
  }

  protected runAll(parts: Code[], frame: Frame): Flow {
    return parts.reduce((flow, part) => merge(flow, this.run(part, frame)), CLEAN);
  }

  protected read(code: Code, frame: Frame): Flow {
    const place = this.placeOf(code, frame);
    if (place) return this.memory?.read(place) ?? CLEAN;
    return this.run(code.type === "member" ? code.object : code, frame);
  }

  protected placeOf(code: Code, frame: Frame): Place | undefined {
    if (code.type === "member") {
      const object = this.placeOf(code.object, frame);
      if (code.name === ANY_ITEM) return object;
      return object && { variable: object.variable, field: `${object.field}.${code.name}` };
    }
    if (code.type !== "name") return undefined;
    if (code.name === SELF) return frame.self;
    const variable = variableOf(code.name, frame.scope);
    return this.aliases.get(variable) ?? { variable, field: "" };
  }

  protected loop(loop: Loop, frame: Frame): Flow {
    const control = this.control;
    const before = new Memory(this.memory);
    const { breaks, flow } = this.round(loop, frame);
    this.memory = Memory.join([before, this.memory, ...memoriesOf(breaks)]);
    this.control = control;
    return flow;
  }

  /** Once round a loop, leaving the memory that the next round would begin with. */
  protected round(loop: Loop, frame: Frame): { breaks: Departure[]; head: Flow; flow: Flow } {
    const inside: Frame = { ...frame, left: { ...frame.left, break: [], continue: [] } };
    const control = this.control;
    let head = loop.form === "do" ? CLEAN : this.run(loop.head, frame);
    for (const target of loop.targets) this.store(target, head, frame);
    const flow = this.run(loop.body, inside);
    this.memory = Memory.join([this.memory, ...memoriesOf(inside.left.continue)]);
    this.control = control;
    // What was stored on an item is now in the collection.
    const collection = this.placeOf(collectionOf(loop.head), frame);
    if (collection) this.memory?.add(collection, this.runAll(loop.targets, frame));
    if (loop.form === "do") head = this.run(loop.head, frame);
    return { breaks: inside.left.break, head, flow };
  }

  protected store(target: Code, value: Flow, frame: Frame, adds = false): void {
    if (target.type === "name" && !adds) this.aliases.delete(variableOf(target.name, frame.scope));
    const place = this.placeOf(target, frame);
    if (place)
      this.memory?.[adds || (target.type === "member" && target.name === ANY_ITEM) ? "add" : "write"](
        place,
        merge(value, this.control),
      );
  }

  #assign({ targets, value, adds, line }: CodeOf<"assign">, frame: Frame): Flow {
    const flow = this.run(value, frame);
    if (value === NOTHING && frame.scope.about.file.language === "shell") return flow;
    for (const target of targets) {
      const named = value.type === "call" ? this.named(namesOf(target).at(-1) ?? "", flow, frame, line) : flow;
      this.store(target, named, frame, adds);
    }
    return flow;
  }

  #branch(code: CodeOf<"branch">, frame: Frame): Flow {
    const test = this.run(code.test, frame);
    this.tested(code, test, frame);
    const [before, control] = [this.memory, this.control];
    let [flow, after] = [test, control];
    const ends = code.arms.map((arm) => {
      this.memory = before && new Memory(before);
      const entered = merge(control, decidedBy(test));
      this.control = entered;
      flow = merge(flow, this.run(arm, frame));
      // Once an arm has left, whatever follows the branch depends on its test too.
      if (!this.memory || this.control !== entered) after = merge(after, this.control);
      return this.memory;
    });
    this.memory = Memory.join(ends);
    this.control = after;
    return flow;
  }

  #try(code: CodeOf<"try">, frame: Frame): Flow {
    if (code.handlers.length === 0) return this.runAll([code.body, code.after], frame);
    const [before, control] = [new Memory(this.memory), this.control];
    const thrown: Departure[] = [];
    const error = this.attempt(code, { ...frame, left: { ...frame.left, throw: thrown } });
    const [finished, after] = [this.memory, this.control];
    const ends = code.handlers.map((handler) => {
      this.memory = Memory.join([before, finished, ...memoriesOf(thrown)]);
      this.control = merge(control, decidedBy(error));
      for (const target of handler.error) this.store(target, merge(error, flowOf(thrown)), frame);
      // Where `traceback.format_exc()` finds it.
      this.store({ type: "name", name: "traceback" }, error, frame);
      this.run(handler.body, frame);
      return this.memory;
    });
    this.memory = Memory.join([finished, ...ends]);
    this.control = finished && ends.every(Boolean) ? after : merge(after, decidedBy(error));
    return this.run(code.after, frame);
  }

  #exit({ how, value }: CodeOf<"exit">, frame: Frame): Flow {
    const flow = merge(this.run(value, frame), this.control);
    if (this.memory) frame.left[how].push({ memory: this.memory, flow, depth: frame.depth });
    this.memory = undefined;
    return CLEAN;
  }
}

/** `items` in `items`, `enumerate(items)` and `items.values()`. */
function collectionOf(head: Code): Code {
  if (head.type !== "call") return head;
  if (head.callee.type === "member") return head.callee.object;
  return namesOf(head).join() === "range" ? NOTHING : (head.args[0] ?? NOTHING);
}

export function variableOf(name: string, scope: Scope): string {
  return `${scope.owner(name).id}:${name}`;
}
