import { render } from "../base/render.ts";
import { markdownText } from "../store/journal.ts";
import type { Account } from "./account.ts";
import { contentOf } from "./content.ts";
import { contributionsOf, largest } from "./course.ts";

/** With these, the text stays within the 65,536 characters of a pull request's description on GitHub. */
const MOST_KEEPS = 40;

/** The report for a pull request. `chart` is the image's address, relative to the Markdown file. */
export function renderMarkdownReport(account: Account, chart: string): string {
  const contributions = contributionsOf(account);
  const { recipe, tag, ...content } = contentOf(account, contributions, largest(contributions, MOST_KEEPS));
  const escaped = JSON.parse(JSON.stringify(content), (_, value) =>
    typeof value === "string" ? markdownText(value) : value,
  );
  const longestRun = Math.max(2, ...(recipe.match(/`+/g) ?? []).map((run) => run.length));
  const smaller = contributions.length - content.keeps.length;
  return render("report/report.md.hbs", { ...escaped, tag, recipe, chart, smaller, fence: "`".repeat(longestRun + 1) });
}
