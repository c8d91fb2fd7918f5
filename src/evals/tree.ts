import { randomUUID } from "node:crypto";
import { fields, git } from "../git/git.ts";

export interface TreeFile {
  path: string;
  blob: string;
  bytes: number;
}

/** A commit's regular files: no symbolic link, which could lead out of the checkout, and no submodule. */
export async function treeFiles(cwd: string, commit: string): Promise<TreeFile[]> {
  return fields(await git(cwd, ["ls-tree", "-r", "-l", "-z", "--full-tree", commit])).flatMap((row) => {
    const [, blob = "", bytes, path] = /^100\d+ blob (\S+) +(\d+)\t(.*)$/s.exec(row) ?? [];
    return path ? [{ path, blob, bytes: Number(bytes) }] : [];
  });
}

/** The text of each file, by path, from one git process. Files that would take the total past `limit` are left out. */
export async function textsOf(cwd: string, files: TreeFile[], limit = Infinity): Promise<Map<string, string>> {
  let total = 0;
  const wanted = files.filter(({ bytes }) => {
    if (total + bytes <= limit) total += bytes;
    else return false;
    return true;
  });
  if (wanted.length === 0) return new Map();
  const mark = randomUUID();
  const input = wanted.map(({ blob }) => `${blob}\n`).join("");
  const [, ...texts] = `\n${await git(cwd, ["cat-file", `--batch=${mark}`], { input })}`.split(`\n${mark}\n`);
  return new Map(wanted.map(({ path }, index) => [path, texts[index] ?? ""]));
}
