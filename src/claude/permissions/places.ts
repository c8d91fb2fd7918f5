import { join, resolve } from "node:path";
import { packageRoot } from "../../base/package.ts";
import { realPath, within } from "../../base/paths.ts";
import { homePath } from "../../store/home.ts";
import type { Run } from "../../store/run.ts";

export type Place = "worktree" | "drafts" | "records" | "checkout" | "manual" | "elsewhere";

/** What a path is to deeploop, for a session in `cwd` that may have a run. */
export function placeOf(given: string, cwd: string, run: Run | undefined): Place {
  const path = realPath(resolve(cwd, given));
  const [, project] = /^(.*)\/\.deeploop\/drafts(\/|$)/.exec(path) ?? [];
  if (project !== undefined && within(project, realPath(cwd))) return "drafts";
  if (run && within(run.worktree, path)) return within(join(run.worktree, ".git"), path) ? "records" : "worktree";
  const records = [realPath(homePath()), ...(run ? [join(run.root, ".deeploop"), join(run.gitDir, "deeploop")] : [])];
  if (records.some((folder) => within(folder, path))) return "records";
  if (run && (within(run.root, path) || within(run.gitDir, path))) return "checkout";
  return ["references", "docs"].some((folder) => within(join(packageRoot, folder), path)) ? "manual" : "elsewhere";
}
