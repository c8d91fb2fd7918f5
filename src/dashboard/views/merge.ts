import { render } from "../../base/render.ts";
import { git } from "../../git/git.ts";
import { previewMerge } from "../../loop/merge-preview.ts";
import { liveKeepCount } from "../../loop/wording.ts";
import { shortHash } from "../../report/account.ts";
import { doubtsAbout } from "../../report/doubts.ts";
import { renderDiff } from "../../report/evidence.ts";
import type { Run } from "../../store/run.ts";
import { accountOf } from "../runs.ts";
import { UNTRUSTED } from "./phrases.ts";
import type { View, Viewer } from "./view.ts";

const DIFF_LINES = 5000;

/** The confirmation. It is still, so that the commit in its form stays the one that the user has read. */
export async function mergeView(run: Run, { trusted }: Viewer): Promise<View> {
  const { anchor, prompt } = await previewMerge(run, false);
  const { state, digest } = accountOf(run);
  const html = render("dashboard/merge.html.hbs", {
    tag: run.tag,
    prompt,
    anchor,
    short: shortHash(anchor),
    doubts: doubtsAbout(state.final, liveKeepCount(digest)),
    untrusted: !trusted && UNTRUSTED,
    diff: await renderDiff(run, await git(run.root, ["merge-base", "HEAD", anchor]), anchor, DIFF_LINES),
  });
  return { title: `Merge ${run.tag}`, html, still: true };
}
