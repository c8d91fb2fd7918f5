import { statSync } from "node:fs";
import { formatChange, formatDuration, formatList, oneLine, plural } from "../base/format.ts";
import { render } from "../base/render.ts";
import { readRunPlan } from "../plan/run-plan.ts";
import { doubtsAbout } from "../report/doubts.ts";
import { reportFiles } from "../report/files.ts";
import { markdownText } from "../store/journal.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import { withBaseline } from "./select.ts";
import { describeCounts, describeFinal, liveKeepCount } from "./wording.ts";

/** How a finished run ended and what it gained. */
export function renderSummary(run: Run, { markdown = false } = {}): string {
  const { state, digest } = withBaseline(readStanding(run));
  const { final } = state;
  const text = (written: string): string => (markdown ? markdownText(written) : written);
  const kept = liveKeepCount(digest);
  const { holdout } = final ?? {};
  const report = reportFiles(run.dir);
  return render("summary.md.hbs", {
    markdown,
    tag: run.tag,
    code: state.code,
    reason: text(state.reason ?? ""),
    result: final && text(describeFinal(digest.baseline.metric, final)),
    samples: final?.samples ? plural(final.samples, "fresh measurement") : "",
    holdout: holdout && text(describeFinal(digest.baseline.metric, holdout)),
    notes: doubtsAbout(final, kept).map(text),
    counts: describeCounts(digest),
    time: formatDuration(state.elapsed),
    tokens: state.tokens,
    keeps: digest.keeps.map((row) =>
      text(
        `${formatChange(row.change ?? 0, row.low, row.high)}, in experiment ${row.experiment}: ${oneLine(row.hypothesis, 120)}`,
      ),
    ),
    earlier: kept - digest.keeps.length,
    kept,
    report: !markdown && statSync(report.html, { throwIfNoEntry: false })?.isFile() && report,
    added: text(formatList(readRunPlan(run).plan.add)),
    diff: `git diff ${digest.base.slice(0, 12)} ${run.branch}`,
  });
}
