import { render } from "../../base/render.ts";
import type { Account } from "../../report/account.ts";
import { verdictOf } from "../../report/verdict.ts";
import { type Row, STATUSES } from "../../store/row.ts";
import { pageOf } from "./paging.ts";
import type { Viewer } from "./view.ts";

/** A run's experiments, a page at a time, narrowed by status and by words of the hypothesis. */
export function renderExperiments({ run, rows, digest }: Account, { query }: Viewer): string {
  const { status = "", find = "", chart = "" } = query;
  const sought = find.trim().toLowerCase();
  const fits = (row: Row): boolean =>
    (!status || row.status === status) &&
    (!sought || `#${row.experiment} ${row.hypothesis}`.toLowerCase().includes(sought));
  const address = (status: string): string => {
    const given = Object.entries({ status, find, chart }).filter(([, value]) => value);
    return `#/runs/${run.tag}?${new URLSearchParams(given)}`;
  };
  const { items, pager } = pageOf(rows.filter(fits), query.page, `${address(status)}&`);
  const present = STATUSES.filter((name) => name !== "baseline" && digest.counts[name]);
  const filters = [
    { label: "all", count: digest.experiments, href: address(""), current: !status },
    ...present.map((label) => ({
      label,
      count: digest.counts[label],
      href: address(label),
      current: label === status,
    })),
  ];
  const shown = items.map((row) => ({ ...verdictOf(row), gauge: gaugeOf(row) }));
  return render("dashboard/experiments.html.hbs", {
    tag: run.tag,
    metric: digest.baseline.metric,
    filters,
    find,
    rows: shown,
    pager,
  });
}

/** Places a change and its interval from 0 to 100, with no change at 50. The root keeps small ones visible. */
function gaugeOf({ change, low, high }: Row): { at: string; from: string; to: string } | null {
  if (change === null) return null;
  const place = (share: number): string =>
    (50 + 46 * Math.sign(share) * Math.sqrt(Math.min(1, Math.abs(share)))).toFixed(1);
  return { at: place(change), from: place(low ?? change), to: place(high ?? change) };
}
