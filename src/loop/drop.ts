import { rmSync } from "node:fs";
import { reportError } from "../base/errors.ts";
import { formatList, plural } from "../base/format.ts";
import { git } from "../git/git.ts";
import { poll } from "../store/lock.ts";
import type { Run } from "../store/run.ts";
import { armedSessions } from "../store/sessions.ts";
import { readStanding, releaseSession } from "../store/standing.ts";
import { jobFolder } from "./job.ts";
import { Lane } from "./lane.ts";
import { holderOf, tryHold } from "./perform.ts";
import { refsOf } from "./refs.ts";
import { removeRun } from "./remove.ts";
import { liveKeepCount } from "./wording.ts";

/** What dropping the run would lose, in words. */
export async function describeLoss(run: Run): Promise<string> {
  const losses = [`the ledger, journal and logs in ${run.dir}`];
  try {
    const { state, digest } = readStanding(run);
    const [kept, lane] = [digest ? liveKeepCount(digest) : 0, new Lane(run)];
    if (kept > 0 && state.state !== "merged")
      losses.unshift(`${plural(kept, "kept change")} on ${run.branch}, not merged`);
    losses.push(`the commits of ${plural(state.experiments, "experiment")}`);
    const saved = await git(run.root, ["for-each-ref", "--format=%(refname)", `${refsOf(run)}/saved`]);
    if (saved) losses.push(`the edits saved as ${formatList(saved.split("\n"), 3)}`);
    const { changed = [], untracked = [] } = lane.whole ? await lane.differences() : {};
    if (changed.length + untracked.length > 0)
      losses.push(`unmeasured edits to ${formatList([...changed, ...untracked])}`);
  } catch (error) {
    losses.push(`whatever is on ${run.branch}; the records cannot be read: ${reportError(error).message}`);
  }
  return losses.map((loss) => `  - ${loss}`).join("\n");
}

/** Removes a run for good, and first ends any measurement of its own. */
export async function dropRun(run: Run): Promise<void> {
  const held = await poll(() => {
    const activity = holderOf(run)?.activity;
    try {
      if (activity) process.kill(activity.pid, "SIGKILL");
    } catch {
      // It ended by itself.
    }
    return tryHold(run, { kind: "drop" });
  });
  try {
    for (const session of armedSessions()) releaseSession(run, session);
    await removeRun(run);
    rmSync(jobFolder(run), { recursive: true, force: true });
  } finally {
    held?.lock.release();
  }
}
