import { DeeploopError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { advance, beginProgress } from "../convergence/optimisation.ts";
import { improvement } from "../verdict/change.ts";
import type { Direction } from "../verdict/types.ts";
import { inOrder, metricOf, statusesOf } from "./columns.ts";
import { inferDirection, keptDirection } from "./direction.ts";
import type { Experiment, Hints, History } from "./history.ts";
import { type Outcome, outcomeOf, wordsOf } from "./outcome.ts";
import type { Table, TableRow } from "./table.ts";

interface Result extends TableRow {
  value: number | null;
  outcome: Outcome | undefined;
  /** The machine failed, not the idea. */
  outage: boolean;
}

/** Reads a ledger whose layout is not known in advance. */
export function readForeign(unordered: Table, hints: Hints): History {
  const table = inOrder(unordered);
  const notes = [...table.notes];
  const note = (text: string, items: (string | number)[]): void => {
    if (items.length > 0) notes.push(`${text} ${formatList([...new Set(items.map(String))])}.`);
  };
  const statuses = statusesOf(table);
  const outcomes = table.rows.map((_, row) => outcomeOf(statuses?.[row] ?? ""));
  const { name: metric, values } = metricOf(table, outcomes, hints.metric);
  const direction =
    hints.direction ?? table.direction ?? directionColumn(table) ?? inferDirection(metric, values, outcomes);
  if ((keptDirection(values, outcomes) ?? direction) !== direction) {
    notes.push(`Most keeps made ${metric} worse if ${direction} is better. Check the direction.`);
  }
  if (!statuses) notes.push("No column says what was kept, so each new best counts as kept.");

  const code = table.columns.findIndex((name) => wordsOf(name) === "code");
  const results = table.rows
    .map((row, index) => {
      // With no status, a zero is how these ledgers mark a crash.
      const outcome = statuses ? outcomes[index] : values[index] === 0 ? "crash" : "keep";
      const status = statuses?.[index] ?? "";
      return {
        ...row,
        value: values[index] ?? null,
        outcome,
        status,
        outage: row.cells[code] === "environment",
      } as const;
    })
    .filter(({ outcome, value, status }) => outcome !== "pending" && (value !== null || status !== "" || !statuses));
  const start = results.findIndex(({ value, outcome }, index) => {
    return value !== null && outcome !== "crash" && (outcome !== "discard" || index === 0);
  });
  const baseline = results[start]?.value;
  if (baseline == null) throw new DeeploopError("bad_ledger", `no row has a value of "${metric}" to be the baseline.`);
  const later = results.slice(start + 1);
  const lines = (rows: Result[]): number[] => rows.map(({ line }) => line);
  note("Left out, as before the baseline: line", lines(results.slice(0, start)));
  note(
    "Kept, but with no number: line",
    lines(later.filter((row) => statuses && row.outcome === "keep" && row.value === null)),
  );
  note(
    "Read as not kept:",
    later.filter((row) => !row.outcome).map((row) => `"${oneLine(row.status, 30)}"`),
  );
  note("A new baseline is neither an experiment nor a gain: line", lines(later.filter(isBaseline)));
  return { metric, direction, baseline, experiments: experimentsOf(baseline, later, direction), notes };
}

function directionColumn({ columns, rows }: Table): Direction | undefined {
  const column = columns.findIndex((name) => wordsOf(name) === "direction");
  return (["lower", "higher"] as const).find((way) => rows.every(({ cells }) => cells[column]?.toLowerCase() === way));
}

function isBaseline({ outcome, restarts }: Result): boolean {
  return outcome === "baseline" || (restarts === true && outcome !== "crash");
}

function experimentsOf(baseline: number, results: Result[], direction: Direction): Experiment[] {
  const experiments: Experiment[] = [];
  let progress = beginProgress(baseline, direction);
  let [reference, best] = [baseline, baseline];
  /** After a new baseline, such as a larger workload, later values are brought to the first one's scale. */
  let rescale = (value: number): number => value;
  for (const result of results) {
    const { value, outcome, outage } = result;
    if (isBaseline(result)) {
      // The same baseline again is a loop that started over, whose gains so far were already counted.
      if (value === null || value === reference) continue;
      const level = progress.best.value;
      rescale = (later) => (level * value > 0 ? later * (level / value) : later + level - value);
      [reference, best] = [value, value];
      continue;
    }
    const gains = outcome === "keep" && value !== null && improvement(direction, best, value) > 0;
    if (gains) best = value;
    const level = gains ? rescale(best) : progress.best.value;
    if (!outage) progress = advance(progress, { step: experiments.length + 1, best: level });
    experiments.push({ progress, best, gained: improvement(direction, baseline, level) });
  }
  return experiments;
}
