/** Which steps a value comes from, as sets of bits: by `data` if it holds their result, by `control` if they chose it. */
export interface Flow {
  data: bigint;
  control: bigint;
}

export const CLEAN: Flow = { data: 0n, control: 0n };

export function merge(a: Flow, b: Flow): Flow {
  if (a === CLEAN || a === b) return b;
  return b === CLEAN ? a : { data: a.data | b.data, control: a.control | b.control };
}

/** What is decided by `test`, without holding any of it. */
export function decidedBy(test: Flow): Flow {
  return test === CLEAN ? CLEAN : { data: 0n, control: test.data | test.control };
}

/** A variable, and a field within it such as `.history.last`. */
export interface Place {
  variable: string;
  field: string;
}

const overlaps = (outer: string, inner: string): boolean => inner === outer || inner.startsWith(`${outer}.`);

/** What each place holds at one point of a program. A copy is cheap, as a variable's fields are never changed in place. */
export class Memory {
  readonly #variables: Map<string, ReadonlyMap<string, Flow>>;

  constructor(from?: Memory) {
    this.#variables = new Map(from ? from.#variables : []);
  }

  read({ variable, field }: Place): Flow {
    let flow = CLEAN;
    for (const [held, value] of this.#variables.get(variable) ?? []) {
      if (overlaps(held, field) || overlaps(field, held)) flow = merge(flow, value);
    }
    return flow;
  }

  write({ variable, field }: Place, value: Flow): void {
    const kept = [...(this.#variables.get(variable) ?? [])].filter(([held]) => !overlaps(field, held));
    if (value !== CLEAN) kept.push([field, value]);
    if (kept.length > 0) this.#variables.set(variable, new Map(kept));
    else this.#variables.delete(variable);
  }

  add({ variable, field }: Place, value: Flow): void {
    if (value === CLEAN) return;
    const fields = new Map(this.#variables.get(variable));
    this.#variables.set(variable, fields.set(field, merge(fields.get(field) ?? CLEAN, value)));
  }

  forget(variable: string): void {
    this.#variables.delete(variable);
  }

  /** Where paths meet. Undefined stands for a path that no execution takes. */
  static join(paths: (Memory | undefined)[]): Memory | undefined {
    const [first, ...rest] = paths.filter((path) => path !== undefined);
    if (!first) return undefined;
    const joined = new Memory(first);
    for (const other of rest) {
      for (const [variable, fields] of other.#variables) {
        if (joined.#variables.get(variable) === fields) continue;
        for (const [field, value] of fields) joined.add({ variable, field }, value);
      }
    }
    return joined;
  }
}
