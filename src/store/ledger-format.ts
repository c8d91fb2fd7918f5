import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { DeeploopError } from "../base/errors.ts";
import { movesAnchor, type Row, STATUSES } from "./row.ts";

/** How a ledger's lines are laid out. One that a user has saved again keeps their order and separator. */
export interface Layout {
  columns: string[];
  delimiter: string;
}

type Cell<T> = (text: string, refuse: (expected: string) => never) => T;

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };
const UNESCAPES: Record<string, string> = { "\\": "\\", t: "\t", n: "\n", r: "\r" };

/** A leading `'` keeps a spreadsheet from running text as a formula. Text that begins with one gets a second. */
export function escapeText(text: string): string {
  const escaped = text.replace(/[\\\p{Cc}\u2028\u2029]/gu, (character) => {
    return ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
  return /^('|\s*[=+\-@"])/.test(escaped) ? `'${escaped}` : escaped;
}

export function unescapeText(text: string): string {
  return text.replace(/^'/, "").replace(/\\([\\tnr]|u[\da-f]{4})/g, (_, code: string) => {
    return UNESCAPES[code] ?? String.fromCharCode(Number.parseInt(code.slice(1), 16));
  });
}

const number: Cell<number | null> = (text, refuse) => {
  if (text.trim() === "") return null;
  return Number.isFinite(Number(text)) ? Number(text) : refuse("a plain number such as 1234.5");
};
const commit: Cell<string> = (text, refuse) => {
  const hash = text.trim().toLowerCase();
  return /^([\da-f]{40}|[\da-f]{64})$/.test(hash) ? hash : refuse("a full commit hash");
};
const oneOf =
  <T extends string>(words: readonly T[]): Cell<T> =>
  (text, refuse) =>
    words.find((word) => word === text.trim().toLowerCase()) ?? refuse(`one of ${words.join(", ")}`);
const word: Cell<string> = (text) => text.trim().toLowerCase();

const CELLS: { [Column in keyof Row]: Cell<Row[Column]> } = {
  experiment: (text, refuse) => number(text, refuse) ?? refuse("a number"),
  status: oneOf(STATUSES),
  commit,
  anchor: commit,
  value: number,
  change: number,
  low: number,
  high: number,
  samples: number,
  seconds: number,
  tokens: number,
  dollars: number,
  elapsed: number,
  time: (text) => text.trim(),
  metric: unescapeText,
  direction: oneOf(["lower", "higher"]),
  code: word,
  reverts: number,
  patch: word,
  reason: unescapeText,
  hypothesis: unescapeText,
};

const COLUMNS = Object.keys(CELLS) as (keyof Row)[];
export const OWN_LAYOUT: Layout = { columns: COLUMNS, delimiter: "\t" };
export const HEADER = `${COLUMNS.join("\t")}\n`;

export function formatRow(row: Row, { columns, delimiter }: Layout): string {
  const cells = columns.map((column) => row[column as keyof Row] ?? "");
  return stringify([cells.map((cell) => (typeof cell === "string" ? escapeText(cell) : cell))], { delimiter });
}

function split(lines: string, delimiter: string): string[][] {
  const options = { relax_quotes: true, relax_column_count: true, record_delimiter: ["\r\n", "\n"] };
  return parse(lines, { delimiter, ...options });
}

function toRow(cells: string[], { columns }: Layout, fail: (cause: string) => never): Row {
  if (cells.length < columns.length || cells.slice(columns.length).some((cell) => cell.trim())) {
    fail(`expected ${columns.length} fields but found ${cells.length}`);
  }
  const read: Record<string, unknown> = {};
  for (const column of COLUMNS) {
    const text = cells[columns.indexOf(column)] ?? "";
    read[column] = CELLS[column](text, (expected) =>
      fail(`${column} should be ${expected}, not "${text.slice(0, 60)}"`),
    );
  }
  const row = read as unknown as Row;
  return movesAnchor(row) && row.value === null ? fail(`a ${row.status} needs a value`) : row;
}

function failure(file: string, line: number): (cause: string) => never {
  return (cause) => {
    const cure = "Mend it, or move the file away and `deeploop resume` restores its copy.";
    throw new DeeploopError("bad_ledger", `${file}, line ${line}: ${cause}. ${cure}`);
  };
}

/** One line of a ledger that is known to be sound. */
export function parseRow(line: string, layout: Layout, file: string): Row {
  return toRow(split(line, layout.delimiter)[0] ?? [], layout, failure(file, 0));
}

/** A whole ledger. A last line with no newline was cut short, and does not count. */
export function parseLedger(text: string, file: string): { layout: Layout; rows: Row[] } {
  const whole = text.slice(0, text.lastIndexOf("\n") + 1);
  const delimiter = /[\t;,|]/.exec(whole)?.[0] ?? "\t";
  let lines: string[][];
  try {
    lines = split(whole, delimiter);
  } catch (error) {
    return failure(file, (error as { lines: number }).lines)((error as Error).message);
  }
  let layout: Layout | undefined;
  const rows: Row[] = [];
  for (const [index, cells] of lines.entries()) {
    if (cells.every((cell) => cell.trim() === "")) continue;
    const fail = failure(file, index + 1);
    if (!layout) {
      const columns = cells.map((cell) => cell.trim().toLowerCase());
      const missing = COLUMNS.filter((column) => !columns.includes(column));
      if (missing.length > 0) fail(`expected the header, but it lacks ${missing.join(", ")}`);
      layout = { columns, delimiter };
      continue;
    }
    const row = toRow(cells, layout, fail);
    if (row.experiment !== rows.length) fail(`expected experiment ${rows.length} but found ${row.experiment}`);
    if (rows.length === 0 && row.status !== "baseline") fail("the first row should be the baseline");
    rows.push(row);
  }
  const cause = text.includes("\r") && !whole ? "its lines end with CR alone, not LF or CRLF" : "the header is missing";
  return { layout: layout ?? failure(file, 1)(cause), rows };
}
