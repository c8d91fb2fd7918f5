import { fields, git } from "../git/git.ts";

export interface TreeFile {
  path: string;
  bytes: number;
}

/** A commit's regular files: no symbolic link, which could lead out of the checkout, and no submodule. */
export async function treeFiles(cwd: string, commit: string): Promise<TreeFile[]> {
  return fields(await git(cwd, ["ls-tree", "-r", "-l", "-z", "--full-tree", commit])).flatMap((row) => {
    const [, bytes, path] = /^100\d+ blob \S+ +(\d+)\t(.*)$/s.exec(row) ?? [];
    return path ? [{ path, bytes: Number(bytes) }] : [];
  });
}
