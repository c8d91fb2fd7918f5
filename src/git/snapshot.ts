import { fields, type GitOptions, git } from "./git.ts";

export interface Differences {
  /** Tracked paths that were edited or deleted. */
  changed: string[];
  untracked: string[];
  /** New paths that git cannot record: those that an ignore rule matches, and nested repositories. */
  ignored: string[];
}

/** How the files differ from an index. One scan, and neither HEAD nor anything staged elsewhere matters. */
export async function differences(cwd: string, options: GitOptions): Promise<Differences> {
  const args = [
    "status",
    "--porcelain",
    "-z",
    "-uall",
    "--ignored=matching",
    "--no-renames",
    "--ignore-submodules=dirty",
  ];
  const found: Differences = { changed: [], untracked: [], ignored: [] };
  for (const entry of fields(await git(cwd, args, options))) {
    const [mark, path] = [entry[1], entry.slice(3)];
    if (mark === "!" || path.endsWith("/")) found.ignored.push(path);
    else if (mark === "?") found.untracked.push(path);
    else if (mark !== " ") found.changed.push(path);
  }
  return found;
}

/** Brings these paths up to date in the index, and returns the tree that it then holds. */
export async function writeTree(cwd: string, paths: string[], options: GitOptions): Promise<string> {
  if (paths.length > 0) {
    const input = `${paths.join("\0")}\0`;
    await git(cwd, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { ...options, input });
  }
  return git(cwd, ["write-tree"], options);
}
