import { basename } from "node:path";
import { writeAtomically } from "../store/files.ts";
import type { Account } from "./account.ts";
import { drawCourse } from "./chart.ts";
import { type ReportFiles, reportFiles } from "./files.ts";
import { renderHtmlReport } from "./html.ts";
import { renderMarkdownReport } from "./markdown.ts";
import { seriesOf } from "./series.ts";

/** Writes the report in both forms, with the chart that the Markdown shows. */
export async function writeReport(account: Account, folder: string = account.run.dir): Promise<ReportFiles> {
  const files = reportFiles(folder);
  const texts = {
    chart: drawCourse(seriesOf(account), { width: 820, medium: "image" }),
    markdown: renderMarkdownReport(account, basename(files.chart)),
    html: await renderHtmlReport(account),
  };
  for (const form of ["chart", "markdown", "html"] as const) writeAtomically(files[form], texts[form], { mode: 0o644 });
  return files;
}
