import { DeeploopError } from "../base/errors.ts";
import { git } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";
import type { LoadedPlan } from "../plan/load.ts";
import { writeRunPlan } from "../plan/run-plan.ts";
import { markdownText } from "../store/journal.ts";
import type { Lock } from "../store/lock.ts";
import { withRecords, writeRecord } from "../store/mirror.ts";
import { type Run, reserveRun, runAt } from "../store/run.ts";
import { writeState } from "../store/standing.ts";
import { newState } from "../store/state.ts";
import { withAdded } from "./base.ts";
import { vacateSession } from "./control.ts";
import { keepAwake } from "./keep-awake.ts";
import { removeRun } from "./remove.ts";
import { rememberSearchPath } from "./search-path.ts";

/** A name that suits both a folder and a branch. `.deeploop/drafts` is for plans. */
const TAG = /^(?!drafts$)(?!.*(\.\.|\.$|\.lock$))[a-z\d][\w.-]{0,63}$/i;

export interface Beginning {
  head: string;
  tag?: string;
  session?: string;
}

/** Writes a new run's records. It runs no command of the plan's: the "start" job does that. */
export async function createRun(
  repository: Repository,
  loaded: LoadedPlan,
  { head, tag, session }: Beginning,
): Promise<Run> {
  const { run, lock } = await reserve(repository, loaded.plan.goal, tag);
  try {
    writeRunPlan(run, loaded);
    rememberSearchPath(run);
    const base = await withAdded(run, head, loaded.added);
    if (session) vacateSession(session, run);
    withRecords(run, () => {
      writeRecord(
        run,
        "journal.md",
        `# ${markdownText(loaded.plan.goal)}\n\nThe journal of the deeploop run \`${run.tag}\`.\n`,
      );
      writeState(run, { ...newState(run.tag, base), session_id: session ?? null });
    });
  } catch (error) {
    await removeRun(run);
    throw error;
  } finally {
    lock.release();
  }
  keepAwake(run, loaded.plan.limits.time);
  return run;
}

async function reserve(
  repository: Repository,
  goal: string,
  tag: string | undefined,
): Promise<{ run: Run; lock: Lock }> {
  if (tag !== undefined && !TAG.test(tag)) {
    const rule = 'up to 64 letters, digits, dots, dashes and underscores, and not "drafts"';
    throw new DeeploopError("usage", `A tag is ${rule}, but got ${JSON.stringify(tag)}.`);
  }
  const listing = await git(repository.root, ["for-each-ref", "--format=%(refname:strip=2)", "refs/heads/deeploop"]);
  const branches = listing.split("\n");
  if (branches.includes("deeploop")) {
    const cure = "Rename it with `git branch -m deeploop <name>`.";
    throw new DeeploopError(
      "branch_taken",
      `Your branch "deeploop" leaves no room for branches under deeploop/. ${cure}`,
    );
  }
  const stem = tag ?? slugOf(goal);
  for (let count = 1; ; count++) {
    const run = runAt(repository, count === 1 ? stem : `${stem}-${count}`);
    const lock = TAG.test(run.tag) && !branches.includes(run.branch) && reserveRun(run);
    if (lock) return { run, lock };
    if (tag === undefined) continue;
    const cure = `Choose another, or remove that run with \`deeploop drop --tag ${tag}\`.`;
    throw new DeeploopError("tag_taken", `The tag "${tag}" is taken, by a run or by the branch ${run.branch}. ${cure}`);
  }
}

function slugOf(goal: string): string {
  const words = goal
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ["run"];
  return (
    words
      .filter((word) => !/^(a|and|for|in|of|the|to|s)$/.test(word))
      .slice(0, 4)
      .join("-")
      .slice(0, 32)
      .replace(/-$/, "") || "run"
  );
}
