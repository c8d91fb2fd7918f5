import { render } from "../base/render.ts";
import type { Account } from "./account.ts";
import { contentOf } from "./content.ts";
import { contributionsOf, largest } from "./course.ts";
import { renderDiff } from "./evidence.ts";
import { renderFigure } from "./figure.ts";
import { seriesOf } from "./series.ts";
import { styleSheet } from "./style.ts";

const DIFFS = { most: 30, lines: 400 };

/** The report as one file, with no script and nothing to load. */
export async function renderHtmlReport(account: Account): Promise<string> {
  const contributions = contributionsOf(account);
  const withDiff = new Set(largest(contributions, DIFFS.most));
  const diffs = await Promise.all(
    contributions.map((keep) =>
      withDiff.has(keep) ? renderDiff(account.run, keep.row.anchor, keep.row.commit, DIFFS.lines) : "",
    ),
  );
  const content = contentOf(account, contributions);
  return render("report/report.html.hbs", {
    ...content,
    keeps: content.keeps.map((keep, index) => ({ ...keep, diff: diffs[index] })),
    style: styleSheet(),
    outcome: render("report/outcome.html.hbs", content),
    spent: render("report/spending.html.hbs", content.spending),
    figure: renderFigure(seriesOf(account), [{ width: 900 }, { width: 340 }]),
  });
}
