import { realpathSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { parse } from "shell-quote";
import { packageRoot } from "../base/package.ts";

/** One program and its arguments, all of them literal. */
export interface PlainCommand {
  words: string[];
  cwd: string;
}

// What a shell takes literally. Anything else could expand, redirect or run something more.
const WORD = /(?:[\p{L}\p{M}\p{N}_@%+=:,./^-]|(?<=\w)~|\\[^\n]|'[^']*'|"(?:[^"\\$`]|\\[^\n])*")+/u.source;
const PLAIN = new RegExp(`^(?:cd +(${WORD}) *&& *)?(${WORD}(?: +${WORD})*?)(?: +2>&1)?$`, "u");

/** A shell command's words, if it is one literal command, at most with `cd FOLDER &&` before it and `2>&1` after. */
export function plainCommand(command: unknown, cwd: string): PlainCommand | undefined {
  const [, folder, rest] = PLAIN.exec(String(command).trim()) ?? [];
  if (rest === undefined) return undefined;
  return { words: parse(rest) as string[], cwd: folder ? resolve(cwd, String(parse(folder)[0])) : cwd };
}

function isOurExecutable(path: string): boolean {
  try {
    return isAbsolute(path) && realpathSync(path) === join(packageRoot, "bin", "deeploop");
  } catch {
    return false;
  }
}

/** As `plainCommand`, for deeploop itself. `words` are its arguments. */
export function deeploopCommand(command: unknown, cwd: string): PlainCommand | undefined {
  const plain = plainCommand(command, cwd);
  if (!plain) return undefined;
  const [program = "", script = ""] = plain.words;
  if (program === "deeploop" || isOurExecutable(program)) return { ...plain, words: plain.words.slice(1) };
  return program === "node" && isOurExecutable(script) ? { ...plain, words: plain.words.slice(2) } : undefined;
}
