import { DeeploopError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { commitTree, isAncestor, mergeTrees, resolve } from "../git/commits.ts";
import { git } from "../git/git.ts";
import { fastForward } from "../git/user-checkout.ts";
import { appendJournal } from "../store/journal.ts";
import { liveKeeps, readLedger } from "../store/ledger.ts";
import { releaseSession } from "../store/standing.ts";
import { moveTo } from "../store/state.ts";
import { withAdded } from "./base.ts";
import { currentCalibration } from "./baseline.ts";
import { withPair } from "./calibration.ts";
import type { Engine } from "./engine.ts";
import { orBlame } from "./finding.ts";
import { checkCandidate } from "./guards.ts";
import { Lane } from "./lane.ts";
import { mergeable } from "./merge-preview.ts";
import { measureAfresh } from "./metric.ts";
import { retain } from "./refs.ts";
import { removeWorkplaces } from "./remove.ts";
import { describeFinal, figuresOf } from "./wording.ts";

export interface MergeOrder {
  /** The commit that the user agreed to merge. */
  anchor: string;
  squash: boolean;
}

export interface MergeResult {
  /** The user's new HEAD. */
  commit: string;
  /** Set if the user's branch had moved: the merged code against their branch without it. */
  rechecked: string | null;
  /** A ref that holds the worktree's unmeasured edits. */
  saved?: string;
}

/** Merges a finished run into the user's checkout. The result is made and checked elsewhere, then fast-forwarded to. */
export async function merge(engine: Engine, { anchor, squash }: MergeOrder): Promise<MergeResult> {
  const { run } = engine;
  const state = await mergeable(run);
  if (state.anchor !== anchor)
    throw new DeeploopError("no_consent", "The run has changed. Run `deeploop merge` again.");
  const [head = "", headTree] = (await git(run.root, ["rev-parse", "HEAD", "HEAD^{tree}"])).split("\n");
  const moved = !(await isAncestor(run.root, head, anchor));
  const lane = new Lane(run);
  const merged = moved ? await mergeTrees(run.root, head, anchor) : { tree: await lane.treeOf(anchor) };
  if ("conflicts" in merged) {
    const cause = `Your branch has moved, and conflicts with the run in ${formatList(merged.conflicts)}`;
    throw new DeeploopError(
      "conflict",
      `${cause}. Nothing was changed. To resolve it by hand: git merge ${run.branch}`,
    );
  }

  let [commit, rechecked]: [string, string | null] = [head, null];
  // The same tree means that it is already merged: by hand, or by a merge that was killed at its last step.
  if (merged.tree !== headTree) {
    const parents = squash ? [head] : [head, anchor];
    commit = squash || moved ? await commitTree(run.root, merged.tree, parents, messageOf(engine, squash)) : anchor;
    await retain(run, "candidates", commit);
    if (moved) rechecked = await recheck(engine, head, commit);
    if ((await resolve(run.root, "HEAD")) !== head)
      throw new DeeploopError(
        "conflict",
        "Your HEAD moved meanwhile. Nothing was changed: run `deeploop merge` again.",
      );
    await fastForward(run.root, commit);
  }
  const saved = await lane.reset(anchor);
  // Before the state says so, since a merged run does no more work.
  removeWorkplaces(run);
  appendJournal(run, `## Merged\n\nThe checkout is now at \`${commit}\`.`);
  engine.update(() => ({ ...moveTo("merged", state.code, state.reason), in_flight: null }));
  releaseSession(run, state.session_id);
  return { commit, rechecked, saved };
}

/** Code that has never been measured together must pass the guards, and be no worse than the branch without it. */
async function recheck(engine: Engine, head: string, merged: string): Promise<string> {
  engine.progress("Your branch has moved, so the merged code is checked again");
  const { metric } = await currentCalibration(engine);
  const anchor = await withAdded(engine.run, head, engine.loaded.added);
  const result = await withPair(
    engine,
    { anchor, candidate: merged, base: anchor },
    async (pair) => (await checkCandidate(pair)) ?? orBlame(pair, () => measureAfresh(pair, metric)),
  );
  if (!("status" in result) && (result.high ?? result.change) >= 0)
    return describeFinal(engine.plan.metric.name, figuresOf(result));
  const cause =
    "status" in result
      ? result.reason
      : `It is worse than your branch alone: ${describeFinal(engine.plan.metric.name, figuresOf(result))}.`;
  const cure = `Nothing was changed. To merge it all the same: git merge ${engine.run.branch}`;
  throw new DeeploopError(
    "recheck_failed",
    `Your branch has moved, and the merged code fails its check. ${cause}\n${cure}`,
  );
}

function messageOf(engine: Engine, squash: boolean): string {
  const { run, plan } = engine;
  const { final } = engine.standing().state;
  const keeps = liveKeeps(readLedger(run).rows).map((row) => `- ${oneLine(row.hypothesis, 200)}`);
  const subject = squash ? oneLine(plan.goal, 72) : `Merge branch '${run.branch}'`;
  return [subject, final && describeFinal(plan.metric.name, final), keeps.join("\n")].filter(Boolean).join("\n\n");
}
