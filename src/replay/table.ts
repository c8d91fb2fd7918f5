import { parse } from "csv-parse/sync";
import { DeeploopError } from "../base/errors.ts";
import type { Direction } from "../verdict/types.ts";
import { MOST_COLUMNS } from "./limits.ts";
import { outcomeOf, wordsOf } from "./outcome.ts";

/** A ledger of any format, as cells of text. */
export interface Table {
  columns: string[];
  rows: TableRow[];
  /** What the ledger itself says of its metric. */
  metric?: string;
  direction?: Direction;
  notes: string[];
}

export interface TableRow {
  line: number;
  cells: string[];
  /** The first row after a new configuration. */
  restarts?: boolean;
}

const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_LINES = 200;
/** Not a numbered row, "#12", nor a spreadsheet's error, "#REF!". */
const COMMENT = /^\s*"?#(?!\d|[A-Z/0]+[!?]|N\/A)/;
const BLANK_OR_RULE = /^[-:=]*$/;
const TOTAL = /^(grand )?total$/i;
const NUMERIC = /^[-+]?[\d.,]*\d(e[-+]?\d+)?%?$/i;

/** Reads delimited text, passing over comments, titles, blank rows and repeated headers. */
export function readTable(text: string): Table {
  const lines = text.split(/\r\n|\r|\n/);
  const delimiter = delimiterOf(lines.filter((line) => !COMMENT.test(line)).slice(0, SAMPLE_LINES));
  const all = split(lines, delimiter).filter((row) => !row.cells.every((cell) => BLANK_OR_RULE.test(cell)));
  const isComment = (row: TableRow): boolean => COMMENT.test(row.cells[0] ?? "");
  const widths = all.filter((row) => !isComment(row)).map(filled);
  const usual = widths.sort((a, b) => a - b)[widths.length >> 1] ?? 0;
  const isData = (row: TableRow): boolean =>
    !isComment(row) && filled(row) > Math.max(1, usual / 2) && holdsResult(row);
  const first = all.findIndex(isData);
  if (first === -1) {
    throw new DeeploopError("bad_ledger", "found no row of results. Expected a table with a row for each experiment.");
  }

  const above = all.slice(0, first).filter((row) => filled(row) >= Math.max(2, usual - 1));
  const header = above.findLast((row) => !row.cells.some((cell) => outcomeOf(cell) === "crash")) ?? above[0];
  const names = header?.cells.map((name) => name.replace(/^#\s*(?=\S)/, "")) ?? [];
  const heading = names.map(wordsOf).join();
  const rows = all
    .slice(first)
    .filter((row) => !TOTAL.test(row.cells[0] ?? ""))
    .filter((row) => !isComment(row) && filled(row) > 1)
    .filter((row) => row.cells[0] !== header?.cells[0] || row.cells.map(wordsOf).join() !== heading);
  const width = Math.max(names.length, rows[0]?.cells.length ?? 0);
  if (width > MOST_COLUMNS)
    throw new DeeploopError("too_large", `more than ${MOST_COLUMNS} columns, which is the limit.`);
  const columns = Array.from({ length: width }, (_, index) => names[index] || `column ${index + 1}`);
  const preamble = all.slice(0, first).flatMap((row) => row.cells);
  return { columns, rows, direction: statedDirection(preamble.join(" ")), notes: [] };
}

/** A plain number, or one with a unit beside a status: no header has either. */
function holdsResult({ cells }: TableRow): boolean {
  if (cells.some((cell) => NUMERIC.test(cell))) return true;
  return cells.some((cell) => /^[^\p{L}]?\p{N}/u.test(cell)) && cells.some(outcomeOf);
}

function filled({ cells }: TableRow): number {
  return cells.filter(Boolean).length;
}

/** The first delimiter that most lines hold. A description may hold any of them, and commas most often. */
function delimiterOf(lines: string[]): string {
  const written = lines.filter((line) => line.trim());
  const share = (delimiter: string): number => written.filter((line) => line.includes(delimiter)).length;
  const columned = (delimiter: string): boolean => share(delimiter) >= share(",") * 0.9 || delimiter === "\t";
  return DELIMITERS.find((delimiter) => share(delimiter) > written.length / 2 && columned(delimiter)) ?? "\t";
}

function split(lines: string[], delimiter: string): TableRow[] {
  // A model's `echo` often writes "\t" itself, or lines its columns up with spaces.
  const retab = (line: string): string => (line.includes("\t") ? line : line.replace(/\\t| {2,}/g, "\t"));
  const text = (delimiter === "\t" ? lines.map(retab) : lines).join("\n");
  const read = (options: object): TableRow[] => {
    const records = parse(text, { delimiter, record_delimiter: "\n", relax_column_count: true, ...options });
    let next = 1;
    return records.map((cells: string[]) => {
      const line = next;
      next += cells.join("").split("\n").length;
      return { line, cells: cells.map((cell) => cell.trim()) };
    });
  };
  try {
    return read({});
  } catch {
    // No program quoted this file, so its quotes are part of the text.
    return read({ quote: false });
  }
}

/** From a comment such as "# metric_direction: lower_is_better". */
function statedDirection(preamble: string): Direction | undefined {
  const words = wordsOf(preamble);
  const lower = /\blower (is )?better|direction (lower|min)|\bminimi[sz]e/.test(words);
  const higher = /\bhigher (is )?better|direction (higher|max)|\bmaximi[sz]e/.test(words);
  return lower === higher ? undefined : lower ? "lower" : "higher";
}
