import { type Code, collect, type Scope } from "./code/tree.ts";
import type { Check, Step } from "./flow/steps.ts";
import { type Rules, wordsOf } from "./rules.ts";
import type { AgentLoop, Place, Weakness } from "./types.ts";

export type VerifierReport = Pick<AgentLoop, "signal" | "verifier" | "weak_verifier">;

const ACCESS = /[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_]\w*|\[["']\w+["']\])*/g;

/** Describes a check, given the conditions that test its result and the code around it. */
export function describeCheck(
  check: Step<Check> | undefined,
  tests: string[],
  code: string,
  rules: Rules,
): VerifierReport {
  if (!check) return { signal: null, verifier: null, weak_verifier: "none" };
  const signal =
    signalIn(tests, code, rules) ??
    check.signal ??
    signalIn([], check.definition?.about.text ?? "", rules) ??
    (check.byModel ? undefined : signalOf(check.name, rules));
  const isBoolean = check.definition ? returnsBoolean(check.definition) : check.form === "complaint";
  const weakness: Weakness | null = check.byModel ? "self-graded" : isBoolean || !signal ? "boolean" : null;
  return {
    signal: isBoolean ? null : (signal ?? null),
    verifier: placeOf(check),
    weak_verifier: weakness,
  };
}

export function placeOf({ name, scope, line }: Step): Place {
  return { name: name.replace(/^this\./, ""), path: scope.about.file.path, line };
}

/** Whether code already asks deeploop when to stop. */
export function hasMonitor(code: string): boolean {
  return /deeploop monitor|monitor\w*\.(observe|shouldContinue)\(/i.test(code);
}

export function signalOf(name: string, rules: Rules): string | undefined {
  return rules.verifiers.find((verifier) => verifier.name?.test(wordsOf(name)))?.signal;
}

/** A score that is compared, else a list of findings, else any score. */
export function signalIn(tests: string[], code: string, rules: Rules): string | undefined {
  const bare = code.replace(/(#|\/\/) .*|""".*?"""|`[^`]*`/g, "").replace(/(?<!\[)(["']).*?\1/g, "");
  const accesses = (source: string) =>
    [...source.matchAll(ACCESS)]
      .filter((match) => source[match.index + match[0].length] !== "(")
      .map(([access]) => access);
  const field = (access: string) => /(\w+)\W*$/.exec(access)?.[1] ?? "";
  const isCounter = (access: string) => /^(max|min|best|consecutive|num reflections)\b/.test(wordsOf(field(access)));
  const isNumber = (access: string) =>
    !isCounter(access) &&
    rules.says(
      "measure",
      wordsOf(field(access))
        .split(" ")
        .slice(-2)
        .join(" ")
        .replace(/.* (str|text|threshold)$/, ""),
    );
  const compared = tests
    .filter((test) => /[<>]|-(lt|le|gt|ge)\b/.test(test))
    .flatMap(accesses)
    .find(isNumber);
  const list = accesses(bare).find(
    (access) =>
      /(errors|issues|problems|violations|failures|suggestions|diagnostics)$/i.test(field(access)) &&
      !isCounter(access) &&
      !/^(num|n)_/.test(field(access)),
  );
  return compared ?? (list && `the length of ${list}`) ?? accesses(bare).find(isNumber);
}

function returnsBoolean(scope: Scope): boolean {
  if (/^[^\n]*(-> bool:|\): (Promise<)?boolean\b)/.test(scope.about.text)) return true;
  const isBoolean = (code: Code) => code.type === "literal" && /^(true|false)$/i.test(code.value);
  const returned = collect(scope.body(), "exit").filter(({ how }) => how === "return");
  return returned.length > 0 && returned.every(({ value }) => isBoolean(value));
}
