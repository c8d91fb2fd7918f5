import { join } from "node:path";
import { removeFolder } from "../base/folders.ts";
import { freeCheckouts } from "../checkouts/places.ts";
import { git } from "../git/git.ts";
import { removeWorktree } from "../git/worktree.ts";
import type { Run } from "../store/run.ts";
import { lanesOf } from "./lane.ts";
import { refsOf } from "./refs.ts";

/** Frees the disk that a run works on: its worktree, lanes and checkouts. Records and commits stay. */
export function removeWorkplaces(run: Run): void {
  for (const lane of lanesOf(run)) removeWorktree(lane.worktree);
  removeFolder(join(run.dir, "lanes"));
  freeCheckouts(run);
}

/** Removes every trace of a run. The records go last, so that a removal that is cut short can be repeated. */
export async function removeRun(run: Run): Promise<void> {
  removeWorkplaces(run);
  const format = "--format=delete %(refname)";
  const deletions = await git(run.root, ["for-each-ref", format, refsOf(run), `refs/heads/${run.branch}`]);
  if (deletions) await git(run.root, ["update-ref", "--stdin"], { input: `${deletions}\n` });
  for (const folder of [run.dir, run.mirror]) removeFolder(folder);
}
