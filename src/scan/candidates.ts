import { countedTo } from "./cap.ts";
import type { Loop, SourceFile } from "./code/tree.ts";
import { type Rules, type Word, wordsOf } from "./rules.ts";

/** A loop's header, and what follows its `for`. Prose has the same words, but not the punctuation. */
const LOOP = {
  python: /^\s*(?:async )?(?:while\b|for \(*(.* in\b.*))/,
  javascript: /^(?!\s*(?:\/\/|\*)).*?\b(?:while ?\(|do ?\{|for ?(?:await ?)?\(+(?:const |let |var )?(.*))/,
  shell: /^(?!\s*#).*?\b(?:(?:while|until)\b|for \(*(.*))/,
};

const FUNCTION =
  /^([ \t]*)(?:(?:export|default|public|private|protected|static|override|async) )*(?:(?:def|function\*?) ([\w$]+)|(?:const |let )?([\w$]+)(?:: [^=\n]+)? = (?:async\b|function\b|\()|(#?[\w$]+)(?:<.*>)?\((?:.*\{)?$)/;

/** What looks like a header in a long string has no end. */
const LONGEST_BLOCK = 400;

export interface Candidates {
  loops: number[];
  recursive: number[];
}

/** Where a file's text suggests a loop or a recursive function. Only the code around these lines is worth reading. */
export function candidateLines(file: SourceFile, rules: Rules): Candidates {
  const lines = file.text.split("\n");
  const loops = lines.flatMap((line, index) => {
    const header = line.length < 500 ? LOOP[file.language].exec(line) : null;
    const counted = header?.[1];
    if (!header || (counted?.includes(".length;") ?? false)) return [];
    const isEach = counted !== undefined && / (in|of) /.test(counted);
    return !isEach ||
      /\($/.test(counted) ||
      repeatsOneTask({ form: "each", source: counted.replace(/;? do$/, "") }, rules)
      ? [index + 1]
      : [];
  });
  const isShell = file.language === "shell";
  // Blocks nest, so each line is split into words once.
  const words = new Map<string, string>();
  const wordsIn = (line: string): string => words.get(line) ?? (words.set(line, wordsOf(line)).get(line) as string);
  const speaksOf = (line: number, ...classes: Word[][]): boolean => {
    if (isShell) return true;
    const block = blockAt(lines, line).map(wordsIn).filter(Boolean).join(" ");
    return classes.every((some) => some.some((word) => rules.says(word, block)));
  };
  return {
    loops: loops.filter((line) =>
      speaksOf(line, ["model", "revise", "check", "finding", "prompt", "probe", "round", "outcome"]),
    ),
    recursive: recursiveLines(lines, isShell).filter((line) =>
      speaksOf(line, ["model", "revise", "prompt"], ["check", "finding", "round", "revise"]),
    ),
  };
}

/** The text from a header to the next statement that is indented no further. */
function blockAt(lines: string[], line: number): string[] {
  const indent = lines[line - 1]?.search(/\S/) ?? 0;
  const ends = (text: string): boolean => {
    const start = text.search(/\S/);
    return (
      start >= 0 &&
      start <= indent &&
      (start > 0 || indent === 0) &&
      /^\s*(async |def |class |export |function |const |return |if |for |while )/.test(text)
    );
  };
  let end = line;
  while (end < Math.min(lines.length, line + LONGEST_BLOCK) && !ends(lines[end] ?? "")) end++;
  return lines.slice(line - 1, end);
}

/** As opposed to going through a collection, where each round has a task of its own. */
export function repeatsOneTask({ form, source }: Pick<Loop, "form" | "source">, rules: Rules): boolean {
  if (form !== "each") return !/^\w+ < [\w.]+\.length$|^\w{1,3} < len\(\w+\)$/.test(source);
  const [targets = ""] = source.split(/ (?:in|of) /);
  const bound = countedTo(source);
  if (bound)
    return rules.says("round", targets) || !(bound.startsWith("len(") || rules.says("item", `${targets} ${bound}`));
  // A list of numbers, such as temperatures or delays, gives each round a setting and not a task.
  const overNumbers = / (in|of) [[(][\d., ]+[\])]/.test(source);
  return overNumbers || /\bcount\(/.test(source) || (rules.says("round", targets) && !/step|turn|pass/i.test(targets));
}

/** The functions that call themselves, and the first of two that call each other. A body is told by its indentation. */
function recursiveLines(lines: string[], isShell: boolean): number[] {
  const callPattern = isShell ? /(?:^|\$\(|&&|\|\|)\s*([\w-]+)/g : /(?<![\w$.#])(?:(?:this|self|cls)\.)?(#?[\w$]+)\(/g;
  const functions: { name: string; line: number; indent: number; calls: Set<string> }[] = [];
  const open: typeof functions = [];
  lines.forEach((line, index) => {
    const indent = line.search(/\S/);
    if (indent < 0 || line.length > 500) return;
    // A closing bracket ends a long signature, and text in the first column may be inside a string.
    const isOutdented =
      /[\w@]/.test(line.charAt(indent)) && (indent > 0 || /^(async|def|class|export|function|const|if) /.test(line));
    while (isOutdented && (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    if (!isShell && !line.includes("(")) return;
    const header = FUNCTION.exec(line);
    const name =
      header?.[2] ??
      header?.[3] ??
      (line.endsWith("{") || (indent <= 2 && open.length === 0) ? header?.[4] : undefined);
    if (name && !/^(if|for|while|switch|catch)$/.test(name)) {
      while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
      const defined = { name, line: index + 1, indent, calls: new Set<string>() };
      functions.push(defined);
      open.push(defined);
    } else if (open.length > 0) {
      for (const [, called = ""] of line.matchAll(callPattern)) for (const caller of open) caller.calls.add(called);
    }
  });
  const byName = new Map(functions.map((one) => [one.name, one]));
  return functions
    .filter(
      ({ name, line, calls }) =>
        calls.has(name) ||
        [...calls].some((called) => (byName.get(called)?.line ?? 0) > line && byName.get(called)?.calls.has(name)),
    )
    .map(({ line }) => line);
}
