export type Language = "javascript" | "python" | "shell";

/** What the scanner keeps of a program, the same for every language. Statements and expressions are not told apart. */
export type Code =
  | { type: "name"; name: string }
  | { type: "member"; object: Code; name: string }
  | { type: "literal"; value: string }
  | { type: "text"; value: string; parts: Code[] }
  | { type: "pair"; key: Code; value: Code }
  | { type: "group"; parts: Code[] }
  | { type: "block"; parts: Code[] }
  | { type: "define"; scope: Scope }
  | { type: "import"; from: string; name: string }
  | { type: "assign"; targets: Code[]; value: Code; adds: boolean; line: number }
  | { type: "branch"; test: Code; source: string; arms: [Code, Code]; line: number }
  | { type: "try"; body: Code; handlers: Handler[]; after: Code; line: number }
  | { type: "exit"; how: "break" | "continue" | "return" | "throw" | "quit"; value: Code }
  | Call
  | Loop;

export type CodeOf<Type extends Code["type"]> = Extract<Code, { type: Type }>;

export interface Handler {
  error: Code[];
  body: Code;
}

export interface Call {
  type: "call";
  callee: Code;
  args: Code[];
  /** The arguments as written. */
  source: string;
  /** The line of the function's name, which in a chain is not where the expression begins. */
  line: number;
}

export interface Loop {
  type: "loop";
  /** `while` tests first and `do` last; `each` takes its targets from `head`. */
  form: "while" | "do" | "each";
  head: Code;
  targets: Code[];
  /** The condition, or the targets and what they range over, as written. */
  source: string;
  body: Code;
  line: number;
  endLine: number;
}

export interface SourceFile {
  /** With forward slashes, from the folder scanned. */
  path: string;
  language: Language;
  text: string;
}

export const NOTHING: Code = { type: "group", parts: [] };

/** `this`, `self` and `cls` all become this name. */
export const SELF = "this";

/** The field that an index such as `[i]` reads: no one in particular. */
export const ANY_ITEM = "";

interface ScopeParts {
  kind: "module" | "class" | "function";
  name: string;
  file: SourceFile;
  parent?: Scope;
  text: string;
  line: number;
  endLine: number;
  lower(scope: Scope): Code;
}

let scopes = 0;

/** A module, class or function. Its body is read from the syntax tree on first use, as most are never needed. */
export class Scope {
  readonly id = scopes++;
  readonly about: Omit<ScopeParts, "lower">;
  /** The names that each parameter binds. Filled with the body, as is the rest. */
  readonly parameters: string[][] = [];
  /** The first value given to each name declared here, and to each `this.name`. */
  readonly bindings = new Map<string, Code>();
  readonly bases: Code[] = [];
  /** The functions and classes defined directly inside. */
  readonly children: Scope[] = [];
  readonly #lower: ScopeParts["lower"];
  #body: Code | undefined;

  constructor({ lower, ...about }: ScopeParts) {
    this.about = about;
    this.#lower = lower;
    about.parent?.children.push(this);
  }

  body(): Code {
    this.#body ??= this.#lower(this);
    return this.#body;
  }

  bind(name: string, value: Code): void {
    const bound = this.bindings.get(name);
    if (!bound || bound === NOTHING) this.bindings.set(name, value);
  }

  /** The scope whose variable `name` is here: the nearest that declares it, else the module. */
  owner(name: string): Scope {
    this.body();
    let outer = this.about.parent;
    while (outer?.about.kind === "class") outer = outer.about.parent;
    return !outer || this.bindings.has(name) ? this : outer.owner(name);
  }

  enclosingClass(): Scope | undefined {
    return this.about.kind === "class" ? this : this.about.parent?.enclosingClass();
  }
}

/** The code directly inside `code`. A nested function's body is not. */
export function childrenOf(code: Code): Code[] {
  switch (code.type) {
    case "member":
      return [code.object];
    case "text":
    case "group":
    case "block":
      return code.parts;
    case "pair":
    case "assign":
    case "exit":
      return [code.value];
    case "branch":
      return [code.test, ...code.arms];
    case "try":
      return [code.body, ...code.handlers.map((handler) => handler.body), code.after];
    case "call":
      return [code.callee, ...code.args];
    case "loop":
      return [code.head, code.body];
    default:
      return [];
  }
}

/** Everything of one type in `code`, inner before outer, which for a chain of calls is the order written. */
export function collect<Type extends Code["type"]>(code: Code, type: Type, found: CodeOf<Type>[] = []): CodeOf<Type>[] {
  for (const child of childrenOf(code)) collect(child, type, found);
  if (code.type === type) found.push(code as CodeOf<Type>);
  return found;
}

/** The names along an access, through any calls: `a.b().c` gives a, b, c. */
export function namesOf(code: Code): string[] {
  if (code.type === "name") return [code.name];
  if (code.type === "member") return [...namesOf(code.object), ...(code.name === ANY_ITEM ? [] : [code.name])];
  return code.type === "call" ? namesOf(code.callee) : [];
}

/** The value of a keyword argument, or of that key in an object of options. */
export function argumentNamed(args: Code[], name: RegExp): Code | undefined {
  return args
    .flatMap((arg) => (arg.type === "group" ? arg.parts : [arg]))
    .flatMap((arg) => (arg.type === "pair" && name.test(keyOf(arg)) ? [arg.value] : []))[0];
}

export function keyOf({ key }: CodeOf<"pair">): string {
  return key.type === "text" ? key.value : namesOf(key).join(".");
}
