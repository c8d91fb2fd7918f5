import { type Call, keyOf, type Scope } from "../code/tree.ts";
import { CLEAN, type Flow, Memory, merge, type Place } from "./memory.ts";
import { type Frame, flowOf, memoriesOf, noDepartures, variableOf, Walk } from "./walk.ts";

/** A walk that can go into the functions that the code calls. */
export abstract class CallWalk extends Walk {
  /** The functions being run through, outermost first. */
  protected readonly running: Scope[] = [];

  /** Gives a function's parameters their arguments, and clears its other variables. */
  protected bind(scope: Scope, call: Call, args: Flow[], caller: Frame): void {
    scope.body();
    const given = new Map<string, { flow: Flow; place?: Place }>();
    call.args.forEach((arg, position) => {
      const isKeyword = arg.type === "pair";
      const matched = isKeyword ? scope.parameters.find(([name]) => name === keyOf(arg)) : scope.parameters[position];
      // What matches no parameter goes to the last, as with `*args` and `**options`.
      const names = matched ?? scope.parameters.at(-1) ?? [];
      const place = names.length === 1 ? this.placeOf(isKeyword ? arg.value : arg, caller) : undefined;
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
      const isSameObject = place && !this.running.includes(scope) && this.memory?.read(place).data === flow.data;
      if (isSameObject) this.aliases.set(variable, place);
      else this.aliases.delete(variable);
      this.memory?.write({ variable, field: "" }, flow);
    }
  }

  protected runCall(scope: Scope, call: Call, args: Flow[], caller: Frame): Flow {
    const object = call.callee.type === "member" ? call.callee.object : call.callee;
    const self = scope.about.parent?.about.kind === "class" ? this.placeOf(object, caller) : undefined;
    this.bind(scope, call, args, caller);
    return this.#runBody(scope, self ?? caller.self, caller);
  }

  /** Runs a function that was passed as an argument, as if each of its parameters held `input`. */
  protected runCallback(scope: Scope, input: Flow, caller: Frame): Flow {
    scope.body();
    for (const name of scope.parameters.flat()) this.store({ type: "name", name }, input, { ...caller, scope });
    // One written in place is the caller's own code.
    const depth = scope.about.parent === caller.scope ? caller.depth - 1 : caller.depth;
    return this.#runBody(scope, caller.self, { ...caller, depth });
  }

  #runBody(scope: Scope, self: Place, caller: Frame): Flow {
    const control = this.control;
    const before = new Memory(this.memory);
    const left = { ...noDepartures(), throw: caller.left.throw, quit: caller.left.quit };
    this.running.push(scope);
    const printed = this.run(scope.body(), { scope, depth: caller.depth + 1, self, left });
    this.running.pop();
    this.memory = Memory.join([this.memory, ...memoriesOf(left.return)]) ?? before;
    for (const name of scope.bindings.keys()) this.memory.forget(variableOf(name, scope));
    this.control = control;
    const givesAll = scope.about.file.language === "shell" || /\byield\b/.test(scope.about.text);
    return merge(flowOf(left.return), givesAll ? printed : CLEAN);
  }
}
