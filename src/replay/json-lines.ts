import { DeeploopError } from "../base/errors.ts";
import { formatList } from "../base/format.ts";
import { DEEPEST, nestsTooDeeply } from "../syntax/nesting.ts";
import type { Direction } from "../verdict/types.ts";
import { checkRows, MOST_COLUMNS } from "./limits.ts";
import type { Table } from "./table.ts";

type Entry = Record<string, unknown>;

/** The results that were logged for one metric, whichever configurations named it. */
interface Series {
  metric?: string;
  direction?: Direction;
  results: { line: number; entry: Entry; restarts: boolean }[];
}

/** What Python's json module writes for a number that is not finite. */
const PYTHON_NUMBER = /(?<="):\s*(NaN|-?Infinity)(?=\s*[,}])/g;
/** A blank line, a comment or a Markdown fence. */
const FILLER = /^\s*(#|\/\/|```|$)/;

export function isJson(text: string): boolean {
  const first = text.split("\n", 50).find((line) => !FILLER.test(line));
  return /^\s*(\{|\[\s*(\{|$))/.test(first ?? "");
}

/**
 * Reads pi-autoresearch's log: a line for each result, and a "config" line before each new baseline. Of a log that
 * changed its metric, this reads the one named `metric`, or else the one with the most results.
 */
export function readJsonLines(text: string, metric: string | undefined): Table {
  const all = new Map<string, Series>();
  const damaged: string[] = [];
  let series: Series | undefined;
  let restarts = false;
  for (const [index, line] of linesOf(text).entries()) {
    if (FILLER.test(line)) continue;
    const entry = parseEntry(line);
    if (!entry) damaged.push(String(index + 1));
    else if (cellOf(entry.type).toLowerCase() === "config") {
      series = seriesFor(entry, all);
      restarts = true;
    } else if (entry.type === undefined || "status" in entry) {
      series ??= seriesFor({}, all);
      restarts ||= entry.segment !== series.results.at(-1)?.entry.segment;
      series.results.push({ line: index + 1, entry, restarts });
      restarts = false;
    }
  }

  const logged = [...all.values()]
    .filter(({ results }) => results.length > 0)
    .sort((a, b) => b.results.length - a.results.length);
  const chosen = logged.find((each) => metric !== undefined && each.metric === metric) ?? logged[0];
  if (!chosen || damaged.length > chosen.results.length) {
    const cause = damaged.length > 0 ? `line ${damaged[0]} is not a JSON object` : "found no result";
    throw new DeeploopError("bad_ledger", `${cause}. Expected JSON Lines, with one result on each line.`);
  }
  const notes = damaged.length > 0 ? [`Left out, as not JSON: line ${formatList(damaged)}.`] : [];
  const others = logged.filter((each) => each !== chosen).map((each) => each.metric ?? "an unnamed metric");
  if (others.length > 0) notes.push(`The log also holds results for ${formatList(others)}; choose with --metric.`);
  const columns = [...new Set(chosen.results.flatMap(({ entry }) => Object.keys(entry)))].slice(0, MOST_COLUMNS);
  const rows = chosen.results.map(({ entry, ...row }) => ({ ...row, cells: columns.map((key) => cellOf(entry[key])) }));
  return { columns, rows, metric: chosen.metric, direction: chosen.direction, notes };
}

/** The log's lines, or the same entries gathered into one array, as `jq --slurp` does. */
function linesOf(text: string): string[] {
  const isArray = text.trimStart().startsWith("[");
  const lines = isArray ? [text] : text.split(/\r\n|\r|\n/);
  if (lines.some(nestsTooDeeply)) {
    throw new DeeploopError("too_large", `nested more than ${DEEPEST} levels deep, which is the limit.`);
  }
  if (!isArray) return lines;
  let entries: unknown[];
  try {
    entries = JSON.parse(text);
  } catch (error) {
    throw new DeeploopError("bad_ledger", `not valid JSON: ${(error as Error).message}`);
  }
  checkRows(entries.length);
  return entries.map((entry) => JSON.stringify(entry));
}

function parseEntry(line: string): Entry | undefined {
  try {
    const entry: unknown = JSON.parse(line.replace(PYTHON_NUMBER, ":null").replace(/,\s*$/, ""));
    if (typeof entry !== "object" || entry === null || Array.isArray(entry)) return undefined;
    return Object.fromEntries(Object.entries(entry).map(([key, value]) => [key.toLowerCase(), value]));
  } catch {
    return undefined;
  }
}

function seriesFor(config: Entry, all: Map<string, Series>): Series {
  const metric = cellOf(config.metricname) || undefined;
  const direction = (["lower", "higher"] as const).find((way) => way === cellOf(config.bestdirection).toLowerCase());
  const key = JSON.stringify([metric, direction]);
  const series = all.get(key) ?? { metric, direction, results: [] };
  all.set(key, series);
  return series;
}

function cellOf(value: unknown): string {
  return typeof value === "object" || value === undefined ? "" : String(value).trim();
}
