import { createHash } from "node:crypto";
import { fields, git } from "./git.ts";

export interface ChangedFile {
  path: string;
  added: number;
  removed: number;
}

export interface Change {
  files: ChangedFile[];
  /** The same for the same edit, wherever in its files it lands. */
  id: string;
  /** Characters added less characters removed, white space aside. */
  growth: number;
}

export async function changeBetween(cwd: string, from: string, to: string): Promise<Change> {
  const output = await git(cwd, ["diff-tree", "-r", "-z", "--no-renames", "--numstat", "--patch", "-U1", from, to]);
  const end = output.indexOf("\0\0");
  const files = fields(output.slice(0, Math.max(0, end))).map((line): ChangedFile => {
    const [added, removed, ...path] = line.split("\t");
    return { path: path.join("\t"), added: Number(added) || 0, removed: Number(removed) || 0 };
  });
  const patch = output.slice(end + 2);
  const placeless = patch.replace(/^(@@ .*|index .*\n(?=---))/gm, "");
  const size = (lines: RegExp): number => (patch.match(lines) ?? []).join("").replace(/\s/g, "").length;
  const growth = size(/(?<=^\+)(?!\+\+ ).*/gm) - size(/(?<=^-)(?!-- ).*/gm);
  return { files, id: createHash("sha256").update(placeless).digest("hex").slice(0, 16), growth };
}

/** A diff for people to read. */
export function patchBetween(cwd: string, from: string, to: string): Promise<string> {
  return git(cwd, ["diff-tree", "-r", "--patch", "--find-renames", "--no-color", from, to]);
}
