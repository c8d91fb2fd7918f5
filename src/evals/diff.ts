import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { matcher } from "../base/globs.ts";
import { fields, git } from "../git/git.ts";
import { withinLimit } from "./exhibit.ts";
import type { DiffSpec } from "./modes.ts";
import { type TreeFile, treeFiles } from "./tree.ts";
import type { EvalContext, Found, Reader } from "./types.ts";

/** Computes a structural value from the commit's tree, or from its diff against the base. It runs no command. */
export function diffReader(spec: DiffSpec, context: EvalContext): Reader {
  const { cwd, base, commit } = context;
  const wanted = matcher(spec.paths ?? ["**"]);
  const diff = (...args: string[]): Promise<string> =>
    git(cwd, ["--literal-pathspecs", "diff-tree", "-r", "--no-renames", base, commit, ...args]);

  async function changes(): Promise<{ path: string; lines: number }[]> {
    const rows = fields(await diff("--numstat", "-z")).map((row) => row.split("\t"));
    return rows
      .map(([added, removed, ...path]) => ({ path: path.join("\t"), lines: Number(added) + Number(removed) || 0 }))
      .filter(({ path }) => wanted(path));
  }

  async function read(): Promise<Found> {
    if (spec.rubric) {
      const paths = (await changes()).map(({ path }) => path);
      const patch = paths.length > 0 ? await diff("--patch", "--unified=10", "--", ...paths) : "(no change)";
      return { value: null, exhibit: withinLimit(patch.replace(/^index .*\n/gm, "")) };
    }
    if (spec.measure === "changed_files") return { value: (await changes()).length };
    if (spec.measure === "changed_lines") return { value: sum((await changes()).map(({ lines }) => lines)) };
    const files = (await treeFiles(cwd, commit)).filter(({ path }) => wanted(path));
    return { value: await count(spec, files, cwd), extras: spec.measure === "files" ? {} : { files: files.length } };
  }
  return { read };
}

async function count(spec: DiffSpec, files: TreeFile[], cwd: string): Promise<number> {
  if (spec.measure === "files") return files.length;
  if (spec.measure === "bytes") return sum(files.map(({ bytes }) => bytes));
  const textOf = (path: string): string => {
    const bytes = readFileSync(join(cwd, path));
    return bytes.includes(0) && !isUtf8(bytes) ? "" : new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  };
  const paths = files.map(({ path }) => path);
  if (spec.rule) return (await import("./readers/rule.ts")).countRule(spec.rule, paths, textOf);
  const pattern = spec.pattern ? new RegExp(spec.pattern, "gm") : /\S.*/g;
  return sum(paths.map((path) => textOf(path).match(pattern)?.length ?? 0));
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
