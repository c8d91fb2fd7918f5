import { existsSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { formatList } from "../base/format.ts";
import { matcher } from "../base/globs.ts";
import { resolve } from "../git/commits.ts";
import { fields, git } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";
import { uncommittedPaths } from "../git/user-checkout.ts";
import type { LoadedPlan } from "../plan/load.ts";
import { editable } from "../plan/scope.ts";
import { ignoreRecords } from "../store/run.ts";

export interface Preflight {
  head: string;
  /** Paths in scope whose changes are not committed, and so not in the base. */
  uncommitted: string[];
  warnings: string[];
}

/** What can be known of a plan without running any of its commands. Throws if a run could not start. */
export async function preflight(repository: Repository, { plan, added }: LoadedPlan): Promise<Preflight> {
  const { root } = repository;
  const head = await resolve(root, "HEAD^{commit}");
  if (!head)
    throw new DeeploopError("no_commit", `${root} has no commit yet. A run begins from one: commit your files first.`);
  ignoreRecords(repository);
  const [dirty, listing] = await Promise.all([
    uncommittedPaths(root),
    git(root, ["ls-tree", "-r", "-z", "--name-only", head]),
  ]);
  const tracked = fields(listing);
  for (const path of plan.bring) {
    const committed = tracked.includes(path);
    if (!committed && existsSync(join(root, path))) continue;
    const cause = committed ? "is committed, so every checkout has it already" : `does not exist in ${root}`;
    throw new DeeploopError("bad_plan", `bring: ${path} ${cause}.`);
  }
  const uncommitted = dirty.filter(matcher(plan.scope));
  const uncommittedEval = dirty.filter(matcher(plan.protect));
  const files = [...tracked, ...added.map(({ path }) => path)];
  const idle = plan.protect.filter((glob) => !files.some(matcher([glob])));
  const warnings = [
    idle.length > 0 && `No committed file matches ${formatList(idle)} under "protect". Globs begin at the root.`,
    uncommitted.length > 0 && `Uncommitted changes in scope are not part of the run: ${formatList(uncommitted)}.`,
    uncommittedEval.length > 0 &&
      `Uncommitted changes to protected files are not part of the run: ${formatList(uncommittedEval)}.`,
    !tracked.some(editable(plan)) && `No committed file may be edited under the scope ${formatList(plan.scope)}.`,
  ];
  return { head, uncommitted, warnings: warnings.filter((warning) => warning !== false) };
}
