import { DeeploopError } from "../base/errors.ts";
import { formatList } from "../base/format.ts";
import { agreement } from "./direction.ts";
import { readNumbers } from "./numbers.ts";
import { type Outcome, outcomeOf, wordsOf } from "./outcome.ts";
import type { Table } from "./table.ts";

const STATUS_NAMES = /^(status|decision|verdict|outcome|result|action)$/;
const FLAG_NAMES = /^(keep|kept|accepted)$/;
const METRIC_NAMES = /^((primary )?metric( value)?|value|val bpb)$/;
const COUNTER_NAMES = /^(|n|no|id|exp|experiment|iter|iteration|run|round|trial|attempt)( (id|no|num|number))?$/;
/** Columns that follow the metric or the clock, and so agree with the keeps without being the metric. */
const DERIVED_NAMES = /\b(delta|diff|change|improvement|gain|best|baseline|prev|previous|before|vs|timestamp|date)\b/;
const COMMIT_NAMES = /\b(commit|sha|hash)\b/;
/** How much better than any other a column must explain the keeps. */
const CLEAR_LEAD = 0.05;

/** Each row's status in words, or undefined if the ledger has no such column. */
export function statusesOf({ columns, rows }: Table): string[] | undefined {
  const cellsOf = (column: number): string[] => rows.map(({ cells }) => cells[column] ?? "");
  const ranked = columns.map((name, column) => {
    const outcomes = cellsOf(column).map(outcomeOf);
    const named = STATUS_NAMES.test(wordsOf(name));
    const decides = outcomes.some((outcome) => outcome === "keep" || outcome === "discard");
    const known = outcomes.filter(Boolean).length / rows.length;
    return {
      column,
      rank: (decides && (named || known > 0.5)) || (named && known > 0.5) ? known + Number(decides) : 0,
    };
  });
  const [best] = ranked.filter(({ rank }) => rank > 0).sort((a, b) => b.rank - a.rank);
  if (best) return cellsOf(best.column);
  const flag = columns.findIndex((name) => FLAG_NAMES.test(wordsOf(name)));
  return flag === -1 ? undefined : cellsOf(flag).map((cell) => (/^(y|yes|true|1)$/i.test(cell) ? "keep" : "discard"));
}

/** A table that was sorted another way, back in the order of its experiments. */
export function inOrder(table: Table): Table {
  const counter = table.columns.findIndex((name) => COUNTER_NAMES.test(wordsOf(name)));
  const numbered = table.rows.map((row) => ({ row, count: Number(/^\D*(\d+)$/.exec(row.cells[counter] ?? "")?.[1]) }));
  const counts = new Set(numbered.map(({ count }) => count));
  if (counts.has(Number.NaN) || counts.size < numbered.length) return table;
  return { ...table, rows: numbered.sort((a, b) => a.count - b.count).map(({ row }) => row) };
}

/** The column that the user names, else one named for the metric, else the one that explains what was kept. */
export function metricOf(
  table: Table,
  outcomes: (Outcome | undefined)[],
  wanted: string | undefined,
): { name: string; values: (number | null)[] } {
  const measured = outcomes.filter((outcome) => outcome !== "crash" && outcome !== "pending").length;
  const numeric = table.columns
    .map((name, column) => ({ name, column, words: wordsOf(name) }))
    .map((each) => ({ ...each, ...readNumbers(table.rows, each.column) }))
    .filter(({ values }) => values.filter((value) => value !== null).length > measured / 3);
  const names = (columns: { name: string }[]): string =>
    formatList(
      columns.map(({ name }) => `"${name}"`),
      12,
    );

  let fitting = numeric.filter(({ words }) => METRIC_NAMES.test(words));
  if (wanted !== undefined && wanted !== table.metric) {
    fitting = numeric.filter(({ words }) => words === wordsOf(wanted));
    if (fitting.length === 0) {
      throw new DeeploopError("no_metric", `no column of numbers is named "${wanted}". There are: ${names(numeric)}.`);
    }
  } else if (fitting.length !== 1) {
    const scored = numeric
      .filter(({ words }) => ![COUNTER_NAMES, DERIVED_NAMES, COMMIT_NAMES].some((pattern) => pattern.test(words)))
      .map((each) => ({ ...each, score: agreement(each.values, outcomes) }));
    const top = Math.max(...scored.map(({ score }) => score));
    fitting = scored.filter(({ score }) => score > top - CLEAR_LEAD);
    // autoresearch's own layout is the commit, then the metric.
    const conventional = fitting.filter(({ column }) => column === 1 && wordsOf(table.columns[0] ?? "") === "commit");
    if (conventional.length > 0) fitting = conventional;
  }

  const [metric, rival] = fitting;
  if (!metric) {
    const columns = names(table.columns.map((name) => ({ name })));
    throw new DeeploopError(
      "no_metric",
      `none of the columns (${columns}) looks like a metric. Name it with --metric.`,
    );
  }
  if (rival) {
    const cause = `the metric could be ${names(fitting)}: what was kept does not tell these columns apart`;
    throw new DeeploopError("ambiguous_metric", `${cause}. Name it with --metric.`);
  }
  if (metric.doubt) {
    const cure = "Write its numbers plainly, such as 1234.5.";
    throw new DeeploopError("ambiguous_number", `the column "${metric.name}" ${metric.doubt}. ${cure}`);
  }
  return { name: (metric.words === "metric" && table.metric) || metric.name, values: metric.values };
}
