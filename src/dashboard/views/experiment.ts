import { stripVTControlCharacters } from "node:util";
import { DeeploopError } from "../../base/errors.ts";
import { formatDuration, formatValue } from "../../base/format.ts";
import { render } from "../../base/render.ts";
import { drawSamples } from "../../report/chart.ts";
import { assertOwnRecord, detailsOf, guardsOf, renderDiff } from "../../report/evidence.ts";
import { thin } from "../../report/series.ts";
import { verdictOf } from "../../report/verdict.ts";
import { logFile, readLog } from "../../store/details.ts";
import type { Run } from "../../store/run.ts";
import { accountOf } from "../runs.ts";
import type { View, Viewer } from "./view.ts";

const DIFF_LINES = 3000;
const SAMPLES_SHOWN = 500;

/** One experiment: hypothesis, verdict, samples, guards, diff and log. */
export async function experimentView(run: Run, experiment: number, { width }: Viewer): Promise<View> {
  const { rows } = accountOf(run);
  const row = rows[experiment];
  if (!row) throw new DeeploopError("no_experiment", `"${run.tag}" has no experiment ${experiment}.`);
  const details = detailsOf(run, row);
  assertOwnRecord(run, logFile(run, experiment));
  const samples = thin(details.samples, SAMPLES_SHOWN);
  const verdict = verdictOf(row);
  const facts = [
    [row.metric, verdict.value],
    ["Change", verdict.change],
    ["95% interval", verdict.interval],
    ["Measurements", row.samples],
    ["Took", row.seconds && formatDuration(row.seconds)],
    ["Tokens", row.tokens?.toLocaleString("en").replace(/^0$/, "")],
    ...Object.entries(details.extras).map(([name, value]) => [name, formatValue(value)]),
  ];
  const html = render("dashboard/experiment.html.hbs", {
    ...verdict,
    tag: run.tag,
    previous: experiment > 0 && String(experiment - 1),
    next: experiment + 1 < rows.length && experiment + 1,
    hypothesis: row.hypothesis.trim() !== verdict.title && row.hypothesis,
    reason: row.reason,
    facts: facts.flatMap(([label, text]) => (text ? [{ label, text }] : [])),
    guards: guardsOf(details),
    chart: samples.length > 0 && drawSamples(samples, row.status, width),
    samples: samples.map((one) => ({ ...one, value: formatValue(one.value), took: formatDuration(one.seconds) })),
    diff: row.anchor !== row.commit && (await renderDiff(run, row.anchor, row.commit, DIFF_LINES)),
    output: stripVTControlCharacters(readLog(run, experiment)).trimEnd(),
    failed: row.status === "crash" || row.status === "rejected",
  });
  return { title: `${run.tag} #${experiment}`, html, still: true };
}
