import { git } from "../../git/git.ts";
import type { Additions } from "./objection.ts";

/** What `to` adds to `from`. A line that only moved, or changed its indent, is not new. */
export async function additionsBetween(cwd: string, from: string, to: string): Promise<Additions> {
  const patch = await git(cwd, ["-c", "core.quotePath=false", "diff-tree", "-r", "--no-renames", "-U0", from, to]);
  const files = patch.split(/^diff --git .*\n/m).map((part) => ({
    path: /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(part)?.[1],
    lines: part.slice(Math.max(0, part.search(/^@@/m))).split("\n"),
  }));
  const removed = new Map<string, number>();
  for (const line of files.flatMap(({ lines }) => marked(lines, "-"))) removed.set(line, (removed.get(line) ?? 0) + 1);
  const isNew = (line: string): boolean => {
    const left = removed.get(line) ?? 0;
    removed.set(line, left - 1);
    return left <= 0;
  };
  return new Map(files.flatMap(({ path, lines }) => (path ? [[path, marked(lines, "+").filter(isNew)]] : [])));
}

function marked(lines: string[], sign: string): string[] {
  return lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1).trim());
}
