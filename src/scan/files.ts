import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { type Grammar, grammarOf } from "../syntax/languages.ts";
import type { Language, SourceFile } from "./code/tree.ts";
import type { Skipped } from "./types.ts";

export interface FoundFile extends SourceFile {
  grammar: Grammar;
}

const LARGEST_BYTES = 1024 * 1024;
const IGNORE_FILES = [".git/info/exclude", ".gitignore", ".ignore"];
const OTHER_PEOPLES = /^(\.git|\.deeploop|node_modules|site-packages)$|\.min\.js$|\.d\.[cm]?ts$/;
const LANGUAGES: Partial<Record<Grammar, Language>> = { python: "python", bash: "shell" };
const SHEBANGS: [RegExp, Grammar][] = [
  [/^#!.*\b(ba|da)?sh\b/, "bash"],
  [/^#!.*\bpython/, "python"],
  [/^#!.*\bnode\b/, "JavaScript"],
];

interface IgnoreFile {
  folder: string;
  patterns: Ignore;
}

/** Reads the source files at `target`, naming them from `root`. Links are not followed. */
export function readSources(target: string, root: string): { files: FoundFile[]; skipped: Skipped[] } {
  const files: FoundFile[] = [];
  const skipped: Skipped[] = [];
  const attempt = (place: string, read: (path: string) => void): void => {
    const path = slashed(relative(root, place));
    try {
      read(path);
    } catch (error) {
      skipped.push({ path: path || ".", reason: (error as Error).message });
    }
  };
  const readFile = (file: string): void =>
    attempt(file, (path) => {
      const known = grammarOf(file);
      if (!known && /\.[^/]*$/.test(path)) return;
      if (statSync(file).size > LARGEST_BYTES) {
        if (known) skipped.push({ path, reason: "larger than the limit of 1 MiB" });
        return;
      }
      const text = new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n");
      const grammar = known ?? SHEBANGS.find(([shebang]) => shebang.test(text))?.[1];
      if (grammar) files.push({ path, text, grammar, language: LANGUAGES[grammar] ?? "javascript" });
    });
  const readFolder = (folder: string, outer: IgnoreFile[]): void =>
    attempt(folder, () => {
      const entries = readdirSync(folder, { withFileTypes: true });
      if (folder !== target && entries.some((entry) => entry.name === "pyvenv.cfg")) return;
      const ignores = [...ignoreFilesIn(folder), ...outer];
      for (const entry of entries.filter((one) => !isIgnored(folder, one, ignores))) {
        if (entry.isDirectory()) readFolder(join(folder, entry.name), ignores);
        else if (entry.isFile()) readFile(join(folder, entry.name));
      }
    });
  if (statSync(target).isDirectory()) readFolder(target, ignoreFilesAbove(target));
  else if (statSync(target).isFile()) readFile(target);
  return { files, skipped };
}

const slashed = (path: string): string => path.replaceAll(sep, "/");

function ignoreFilesIn(folder: string): IgnoreFile[] {
  const found = IGNORE_FILES.map((name) => join(folder, name)).filter(
    (file) => existsSync(file) && statSync(file).isFile(),
  );
  if (found.length === 0) return [];
  const lines = found.map((file) => new TextDecoder().decode(readFileSync(file))).join("\n");
  return [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(lines) }];
}

/** Those of the repository around `target`, nearest first, unless they hide `target`, which was asked for by name. */
function ignoreFilesAbove(target: string): IgnoreFile[] {
  const found: IgnoreFile[] = [];
  for (let folder = target; !existsSync(join(folder, ".git")); ) {
    if (folder === dirname(folder)) return [];
    folder = dirname(folder);
    found.push(...ignoreFilesIn(folder));
  }
  return found.filter(({ folder, patterns }) => !patterns.ignores(`${slashed(relative(folder, target))}/`));
}

/** As in git, the nearest ignore file that has a view on the path decides. */
function isIgnored(parent: string, entry: Dirent, ignores: IgnoreFile[]): boolean {
  if (OTHER_PEOPLES.test(entry.name)) return true;
  for (const { folder, patterns } of ignores) {
    const path = slashed(join(parent, entry.name).slice(join(folder, sep).length));
    const { ignored, unignored } = patterns.test(entry.isDirectory() ? `${path}/` : path);
    if (ignored || unignored) return ignored;
  }
  return false;
}
