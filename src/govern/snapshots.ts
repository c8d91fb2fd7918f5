import { copyFileSync, existsSync, lstatSync, mkdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { commitTree, resolve, updateRef } from "../git/commits.ts";
import { fields, git } from "../git/git.ts";
import { differences, writeTree } from "../git/snapshot.ts";
import { sha256 } from "../plan/approval.ts";
import { taskPath } from "./tasks.ts";

/** A task's view of the user's checkout. Git works on an index of the task's own, so the user's is only read. */
interface Place {
  id: string;
  repository: string;
}

export interface Sight {
  tree: string;
  /** The tree, and any edits inside submodules, which a tree cannot hold. */
  fingerprint: string;
}

const indexOf = ({ id }: Place): { index: string } => ({ index: taskPath(id, "deeploop.index") });

/** The checkout as it is now: every tracked file, and every untracked one that is not ignored. */
export async function look(place: Place): Promise<Sight> {
  const { repository } = place;
  const options = indexOf(place);
  await copyUsersIndex(repository, options.index);
  const { changed, untracked } = await differences(repository, options);
  const paths = [...changed, ...untracked.filter((path) => !path.startsWith(".deeploop/"))];
  const tree = await writeTree(repository, paths, options);
  if (!existsSync(join(repository, ".gitmodules"))) return { tree, fingerprint: tree };
  const inner = await git(repository, ["diff-files", "-p", "--submodule=diff", "--ignore-submodules=none"], options);
  return { tree, fingerprint: sha256(tree + inner) };
}

/** The user's index says which ignored files are tracked all the same, and spares git reading unchanged ones. */
async function copyUsersIndex(repository: string, copy: string): Promise<void> {
  const original = await git(repository, ["rev-parse", "--path-format=absolute", "--git-path", "index"]);
  const stats = statSync(original, { throwIfNoEntry: false });
  mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
  rmSync(copy, { force: true });
  if (!stats) return;
  copyFileSync(original, copy);
  // Git rereads a file that is as new as the index. A newer copy would hide an edit made within that same tick.
  utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
}

/** Commits a tree on top of HEAD, under a ref outside every branch. */
export async function keep(place: Place, tree: string, name: string): Promise<string> {
  const { id, repository } = place;
  const head = await resolve(repository, "HEAD");
  const commit = await commitTree(repository, tree, head ? [head] : [], `Governed task ${id}: ${name}`);
  await updateRef(repository, `refs/deeploop-govern/${id}/${name}`, commit);
  return commit;
}

/** Keeps the files as they are under `name`, and has `onKept` note it. Only then gives them the content of `commit`. */
export async function putBack(
  place: Place,
  commit: string,
  name: string,
  onKept: (kept: string) => void,
): Promise<string[]> {
  const { repository } = place;
  const options = indexOf(place);
  const compare = async (tree: string, ...filter: string[]): Promise<string[]> => {
    return fields(
      await git(repository, ["diff-tree", "-r", "-z", "--name-only", "--ignore-submodules", ...filter, tree, commit]),
    );
  };
  const { tree } = await look(place);
  const paths = await compare(tree);
  if (paths.length === 0) return paths;
  const inTheWay = await ignoredInTheWay(repository, await compare(tree, "--diff-filter=A"), options);
  onKept(await keep(place, await writeTree(repository, inTheWay, options), name));
  await git(repository, ["read-tree", "--reset", "-u", "--no-recurse-submodules", commit], options);
  return paths;
}

/** Git overwrites an ignored file without a word, so those that stand where a file is about to go are kept too. */
async function ignoredInTheWay(repository: string, arriving: string[], options: { index: string }): Promise<string[]> {
  const obstacles = new Set(arriving.flatMap((path) => obstacleTo(repository, path) ?? []));
  if (obstacles.size === 0) return [];
  return fields(
    await git(repository, ["--literal-pathspecs", "ls-files", "-z", "--others", "--", ...obstacles], options),
  );
}

/** Whatever is at the path, or a file where one of its folders must be. */
function obstacleTo(repository: string, path: string): string | undefined {
  let walked = "";
  for (const part of path.split("/")) {
    walked = join(walked, part);
    const stats = lstatSync(join(repository, walked), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats && walked;
  }
  return path;
}
