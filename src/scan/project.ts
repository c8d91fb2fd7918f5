import { parse, type SgNode } from "@ast-grep/napi";
import { closestFile, filesNearModels, indexDefinitions, segmentsOf } from "./catalogue.ts";
import { moduleOf } from "./code/module.ts";
import { type Code, type CodeOf, keyOf, NOTHING, namesOf, type Scope, SELF, type SourceFile } from "./code/tree.ts";
import type { FoundFile } from "./files.ts";
import { type Framework, type Rules, wordsOf } from "./rules.ts";

/** Code, with the scope in which its names have meaning. */
export interface Located {
  code: Code;
  scope: Scope;
}

const LONGEST_CHAIN = 8;

/** The files scanned, and what a name in one of them refers to. */
export class Project {
  readonly rules: Rules;
  readonly nearModels: Set<SourceFile>;
  readonly #modules = new Map<SourceFile, Scope>();
  readonly #frameworks = new Map<SourceFile, Framework[]>();
  readonly #definitions: Map<string, FoundFile[]>;

  constructor(files: FoundFile[], rules: Rules) {
    this.rules = rules;
    this.nearModels = filesNearModels(files, rules);
    this.#definitions = indexDefinitions(this.nearModels.size > 0 ? files : []);
  }

  /** A tree that is handed in is not kept, so memory holds only the files that others refer to. */
  module(file: FoundFile, root?: SgNode): Scope {
    const module = this.#modules.get(file) ?? moduleOf(file, root ?? parse(file.grammar, file.text).root());
    if (!root) this.#modules.set(file, module);
    return module;
  }

  frameworksIn(file: SourceFile): Framework[] {
    const found =
      this.#frameworks.get(file) ?? this.rules.frameworks.filter(({ mentions }) => mentions.test(file.text));
    this.#frameworks.set(file, found);
    return found;
  }

  /** What a name or member was first given, through imports. Anything else, or anything unknown, is returned as it is. */
  valueOf(code: Code, scope: Scope, hops = 0): Located {
    const next = hops < LONGEST_CHAIN ? this.#follow(code, scope, hops + 1) : undefined;
    return next && next.code !== NOTHING ? this.valueOf(next.code, next.scope, hops + 1) : { code, scope };
  }

  /** The function that calling `callee` runs, where the project defines it. */
  functionOf(callee: Code, scope: Scope, hops = 0): Scope | undefined {
    const { code, scope: home } = this.valueOf(callee, scope);
    if (code.type === "define" && code.scope.about.kind === "function") return code.scope;
    if (code.type === "call" && hops < 2) {
      const made = this.#classOf(code, home, 0);
      if (made) return this.#method(made, "__call__") ?? this.#method(made, "forward");
      // partial(f, ...), f.bind(...) and decorators applied by hand.
      const wrapped = code.callee.type === "member" && code.callee.name === "bind" ? code.callee.object : code.args[0];
      return wrapped && this.functionOf(wrapped, home, hops + 1);
    }
    if (code.type === "member") return this.#guessMethod(code, home);
    return undefined;
  }

  #follow(code: Code, scope: Scope, hops: number): Located | undefined {
    if (code.type === "import") return this.#imported(code.name, scope, code.from);
    if (code.type === "name") {
      const owner = scope.owner(code.name);
      const bound = owner.bindings.get(code.name);
      if (bound) return { code: bound, scope: owner };
      // A sourced script, or `from module import *`.
      const { language, text } = scope.about.file;
      const open = language === "shell" || (language === "python" && text.includes("import *"));
      return open ? this.#imported(code.name, scope) : undefined;
    }
    if (code.type !== "member") return undefined;
    const object = this.valueOf(code.object, scope, hops);
    if (object.code.type === "import")
      return this.#imported(code.name, object.scope, `${object.code.from}/${object.code.name}`);
    if (object.code.type === "group") {
      const pair = object.code.parts.find((part) => part.type === "pair" && keyOf(part) === code.name);
      if (pair?.type === "pair") return { code: pair.value, scope: object.scope };
    }
    const owner = this.#classOf(object.code, object.scope, hops);
    return owner && this.#member(owner, code.name, hops);
  }

  #imported(name: string, scope: Scope, from?: string): Located | undefined {
    const file = closestFile(this.#defining(name, scope), scope.about.file, from);
    const module = file && this.module(file);
    const code = module?.owner(name).bindings.get(name);
    return module && code && { code, scope: module };
  }

  #defining(name: string, scope: Scope): FoundFile[] {
    return this.#definitions.get(`${scope.about.file.language}:${name}`) ?? [];
  }

  #classOf(value: Code, scope: Scope, hops: number): Scope | undefined {
    if (value.type === "name" && value.name === SELF) return scope.enclosingClass();
    const { code } = value.type === "call" ? this.valueOf(value.callee, scope, hops) : { code: value };
    return code.type === "define" && code.scope.about.kind === "class" ? code.scope : undefined;
  }

  #member(owner: Scope, name: string, hops: number): Located | undefined {
    owner.body();
    const initialiser = owner.children.find(({ about }) => about.name === "__init__" || about.name === "constructor");
    initialiser?.body();
    const field = initialiser?.bindings.get(`${SELF}.${name}`);
    if (initialiser && field) return { code: field, scope: initialiser };
    const own = owner.bindings.get(name);
    if (own) return { code: own, scope: owner };
    for (const base of hops < LONGEST_CHAIN ? owner.bases : []) {
      const { code, scope } = this.valueOf(base, owner, hops + 1);
      const parent = this.#classOf(code, scope, hops + 1);
      const inherited = parent && this.#member(parent, name, hops + 1);
      if (inherited) return inherited;
    }
    return undefined;
  }

  #method(owner: Scope, name: string): Scope | undefined {
    const code = this.#member(owner, name, 0)?.code;
    return code?.type === "define" ? code.scope : undefined;
  }

  /** For an object of unknown class: a method of that name in a file named like the object, or one with a rare name. */
  #guessMethod({ object, name }: CodeOf<"member">, scope: Scope): Scope | undefined {
    const candidates = this.#defining(name, scope);
    const receiver = wordsOf(namesOf(object).at(-1) ?? "");
    const alike = candidates.filter(
      (file) => receiver.length > 3 && wordsOf(segmentsOf(file.path).at(-1) ?? "").endsWith(receiver),
    );
    const rare = candidates.length <= 4 && wordsOf(name).includes(" ") ? candidates : [];
    const methods = (alike.length > 0 ? alike : rare).slice(0, 4).flatMap((file) => {
      const module = this.module(file);
      module.body();
      const classes = module.children.filter(({ about }) => about.kind === "class");
      return classes.flatMap((one) => this.#method(one, name) ?? []);
    });
    // The longest, as the others may be an interface or a stub.
    return methods.sort((a, b) => b.about.text.length - a.about.text.length)[0];
  }
}
