import { DeeploopError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { changeBetween } from "../git/diff.ts";
import { git } from "../git/git.ts";
import { readRunPlan } from "../plan/run-plan.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import { assertState } from "./select.ts";
import { describeFinal } from "./wording.ts";

const COMMITS_SHOWN = 30;

/** What a merge would bring into the user's checkout, for them to confirm. Throws if there can be no merge. */
export async function previewMerge(run: Run, squash: boolean): Promise<{ anchor: string; prompt: string }> {
  const { state } = readStanding(run);
  assertState(state, "finished");
  const { plan, added } = readRunPlan(run);
  const { anchor, base, final } = state;
  if (anchor === base && added.length === 0) {
    throw new DeeploopError(
      "nothing_to_merge",
      `"${run.tag}" kept nothing. \`deeploop drop --tag ${run.tag}\` removes it.`,
    );
  }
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
    final && describeFinal(plan.metric.name, final),
  ];
  return { anchor, prompt: lines.filter(Boolean).join("\n") };
}
