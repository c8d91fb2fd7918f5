import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../base/package.ts";

/** The style that the report and the dashboard share, then any more sheets, by their paths under `templates/`. */
export function styleSheet(...more: string[]): string {
  const sheets = ["report/base.css", "report/parts.css", ...more];
  return sheets.map((sheet) => readFileSync(join(packageRoot, "templates", sheet), "utf8")).join("\n");
}
