import { readFileSync } from "node:fs";
import { join } from "node:path";
import { formatChange, formatList, formatValue, oneLine } from "../base/format.ts";
import { render } from "../base/render.ts";
import type { Details } from "./details.ts";
import { appendRecord, restoreRecords, withRecords } from "./mirror.ts";
import type { Row } from "./row.ts";
import type { Run } from "./run.ts";

/** Text that Markdown shows as written, on one line. */
export function markdownText(text: string): string {
  return oneLine(text, 10_000).replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-]/g, "\\$&");
}

export function readJournal(run: Run): string {
  withRecords(run, () => restoreRecords(run));
  return readFileSync(join(run.dir, "journal.md"), "utf8");
}

/** The journal is only ever appended to, so the user's own notes survive. */
export function appendJournal(run: Run, markdown: string): void {
  withRecords(run, () => {
    restoreRecords(run);
    appendRecord(run, "journal.md", `\n${markdown.trim()}\n`);
  });
}

export function hasEntry(run: Run, row: Row): boolean {
  return readJournal(run).includes(`\n## Experiment ${row.experiment}: `);
}

export function appendEntry(run: Run, row: Row, details: Details | undefined): void {
  const files = details?.files.map(({ path, added, removed }) => `${path} (+${added} -${removed})`) ?? [];
  const figures = [
    row.value !== null && `${row.metric} ${formatValue(row.value)}`,
    row.change !== null && formatChange(row.change, row.low, row.high),
  ].filter(Boolean);
  const entry = render("journal-entry.md.hbs", {
    ...row,
    hypothesis: markdownText(row.hypothesis),
    files: markdownText(formatList(files, 12)),
    result: markdownText(`${figures.join(", ")}${figures.length > 0 ? ". " : ""}${row.reason}`),
  });
  appendJournal(run, entry);
}
