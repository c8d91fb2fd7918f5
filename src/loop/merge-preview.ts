import { DeeploopError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { changeBetween } from "../git/diff.ts";
import { git } from "../git/git.ts";
import { readRunPlan } from "../plan/run-plan.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import type { Figures, State } from "../store/state.ts";
import { commitsMissing } from "./base.ts";
import { Lane } from "./lane.ts";
import { assertState } from "./select.ts";
import { describeFinal } from "./wording.ts";

const COMMITS_SHOWN = 30;

/** The run's state, if it can be merged into HEAD with a true figure and nothing but its own commits. */
export async function mergeable(run: Run): Promise<State & { final: Figures }> {
  const { state } = readStanding(run);
  assertState(state, "finished");
  const { anchor, base, final } = state;
  if (anchor === base && readRunPlan(run).added.length === 0) {
    const cure = `\`deeploop drop --tag ${run.tag}\` removes it.`;
    throw new DeeploopError("nothing_to_merge", `"${run.tag}" kept nothing. ${cure}`);
  }
  if (!final) {
    const cure = `\`deeploop finish --tag ${run.tag}\` measures it again.`;
    throw new DeeploopError("no_final", `"${run.tag}" has changed since its final figure was taken. ${cure}`);
  }
  const missing = await commitsMissing(run, base);
  if (missing.length === 0) return { ...state, final };
  const cause = `The run began on commits that your HEAD lacks, and would bring them along: ${formatList(missing, 3)}`;
  const cure = `Switch to the branch that it began on, or take its own changes, unchecked: git cherry-pick ${base.slice(0, 12)}..${run.branch}`;
  throw new DeeploopError("other_branch", `${cause}. ${cure}`);
}

/** What a merge would bring into the user's checkout, for them to confirm. Throws if there can be no merge. */
export async function previewMerge(run: Run, squash: boolean): Promise<{ anchor: string; prompt: string }> {
  const { anchor, final } = await mergeable(run);
  const lane = new Lane(run);
  const [branch, log, fork] = await Promise.all([
    git(run.root, ["symbolic-ref", "--quiet", "--short", "HEAD"], { allow: [1] }),
    git(run.root, ["log", "--reverse", "--no-show-signature", "--format=%h %s", `HEAD..${anchor}`]),
    git(run.root, ["merge-base", "HEAD", anchor]),
  ]);
  const commits = log.split("\n").filter(Boolean);
  const { files } = await changeBetween(run.root, fork, anchor);
  const lines = [
    `Merge "${run.tag}" into ${branch || "the detached HEAD"} of ${run.root}${squash ? ", as one commit" : ""}?`,
    ...commits.slice(0, COMMITS_SHOWN).map((commit) => `  ${oneLine(commit, 100)}`),
    commits.length > COMMITS_SHOWN && `  and ${commits.length - COMMITS_SHOWN} more`,
    `Files: ${formatList(
      files.map(({ path, added, removed }) => `${path} (+${added} -${removed})`),
      10,
    )}`,
    describeFinal(readRunPlan(run).plan.metric.name, final),
    lane.whole &&
      (await lane.hasEdits()) &&
      "The worktree has edits that were never measured. They are left out, and saved to a ref.",
  ];
  return { anchor, prompt: lines.filter(Boolean).join("\n") };
}
