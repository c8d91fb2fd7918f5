import { join } from "node:path";

export type ReportFiles = Record<"html" | "markdown" | "chart", string>;

export function reportFiles(folder: string): ReportFiles {
  return { html: join(folder, "report.html"), markdown: join(folder, "report.md"), chart: join(folder, "report.svg") };
}
