import type { Scope } from "../code/tree.ts";
import type { Framework } from "../rules.ts";
import { type Flow, merge } from "./memory.ts";

export interface ModelCall {
  role: "model";
  framework?: Framework;
  /** A coding agent, which reads and writes the files itself. */
  agent: boolean;
}

export interface Check {
  role: "check";
  /** A call that judges, a caught error, a value named like a finding, or a message that says "that was wrong". */
  form: "call" | "error" | "value" | "complaint";
  /** False if it counts only where it also decides whether the loop ends. */
  sure: boolean;
  byModel: boolean;
  /** Whether it looks at files or the like, and so needs no model output among its arguments. */
  seesWorld?: boolean;
  signal?: string;
  definition?: Scope;
  /** The steps made while it ran. */
  within?: bigint;
}

export type Role = ModelCall | Check | { role: "tool" | "person" };

export type Step<Of extends Role = Role> = Of & {
  bit: bigint;
  name: string;
  scope: Scope;
  line: number;
  /** The earlier steps whose results it is given. */
  inputs: bigint;
  /** Which time round the loop. */
  pass: number;
  /** Part of an agent loop inside the one being traced, and so no evidence about that one. */
  inner: boolean;
  /** How many calls below the loop's own function. */
  depth: number;
};

/** The notable steps of a loop, in the order they happen. */
export class Steps {
  readonly all: Step[] = [];
  readonly #byRole = { model: 0n, check: 0n, tool: 0n, person: 0n };
  pass = 0;
  innerLoops = 0;

  /** Records a step that is given `input`, and returns the flow of its result. */
  add(role: Role, where: Pick<Step, "name" | "scope" | "line" | "depth">, input: Flow): Flow {
    const bit = this.next();
    this.all.push({ ...role, ...where, bit, inputs: input.data, pass: this.pass, inner: this.innerLoops > 0 });
    this.#byRole[role.role] |= bit;
    return merge(input, { data: bit, control: 0n });
  }

  /** The bit that the next step will have. */
  next(): bigint {
    return 1n << BigInt(this.all.length);
  }

  /** The steps made from the one with that bit on. */
  since(bit: bigint): bigint {
    return this.next() - bit;
  }

  has(role: Role["role"], steps: bigint): boolean {
    return (this.#byRole[role] & steps) !== 0n;
  }

  /** Those of `steps` that matter by themselves, and not only through what a model made of them. */
  direct(steps: bigint): bigint {
    return this.among(steps).reduce((rest, step) => (step.role === "model" ? rest & ~step.inputs : rest), steps);
  }

  among(steps: bigint): Step[] {
    return this.all.filter(({ bit }) => bit & steps);
  }
}
