import { plural } from "../../base/format.ts";
import { render } from "../../base/render.ts";
import { type Account, shortHash } from "../../report/account.ts";
import { type Contribution, contributionsOf, largest } from "../../report/course.ts";
import { checksOf, headlineOf } from "../../report/outcome.ts";
import { seriesOf } from "../../report/series.ts";
import { spendingOf } from "../../report/spending.ts";
import { keepOf } from "../../report/verdict.ts";
import type { Run } from "../../store/run.ts";
import { readStanding } from "../../store/standing.ts";
import { accountOf } from "../runs.ts";
import { renderCheckpoint } from "./attention.ts";
import { renderExperiments } from "./experiments.ts";
import { figureOf } from "./figure.ts";
import { framed } from "./frame.ts";
import type { View, Viewer } from "./view.ts";

const KEEPS_SHOWN = 6;
const RECENT = 60;

/** What happened, whether to believe it and what to merge; then the chart, the keeps and every experiment. */
export function runView(run: Run, viewer: Viewer): View {
  if (!readStanding(run).digest) return framed(run, "", render("dashboard/no-baseline.html.hbs", {}), viewer);
  const account = accountOf(run);
  const { state, digest, reading } = account;
  const keeps = contributionsOf(account);
  const underWay = state.state === "running" || state.state === "paused";
  const recent = viewer.query.chart === "recent";
  const series = seriesOf(account, recent ? digest.rows - RECENT : 0);
  const body = render("dashboard/run.html.hbs", {
    tag: run.tag,
    checkpoint: renderCheckpoint(run, viewer),
    outcome: render("report/outcome.html.hbs", {
      headline: headlineOf(account, keeps.length),
      checks: checksOf(account, keeps.length),
      reason: underWay ? "" : state.reason,
    }),
    merge: mergeOf(account, keeps),
    reading: {
      state: state.experiments > 0 && reading.state,
      reason: reading.state === "target met" ? "Confirmed afresh." : reading.reason,
      tone: reading.state === "stalling" ? "warn" : "good",
    },
    zoom: digest.rows > RECENT * 1.5 && { recent, count: RECENT },
    figure: figureOf(series, { width: viewer.width, link: `#/runs/${run.tag}/` }),
    keeps: largest(keeps, KEEPS_SHOWN).map(keepOf),
    smaller: Math.max(0, keeps.length - KEEPS_SHOWN),
    spent: render("report/spending.html.hbs", spendingOf(account)),
    steer: underWay,
    steering: state.steering.slice(-3),
    experiments: renderExperiments(account, viewer),
  });
  return framed(run, "", body, viewer);
}

function mergeOf({ run, state }: Account, keeps: Contribution[]): object {
  const kept = keeps.length > 0;
  const ready = state.state === "finished" && kept;
  const text = {
    running: "Your checkout is untouched. The merge opens when the run finishes.",
    paused: "Your checkout is untouched. Finish the run to merge.",
    finished: kept
      ? "Your checkout is untouched until you confirm."
      : "Extend the run, or remove it with deeploop drop.",
    merged: "It has been merged into your checkout.",
  }[state.state];
  const size = kept ? plural(keeps.length, "kept change") : "Nothing";
  return { ready, text, size, branch: kept && run.branch, commit: shortHash(state.anchor) };
}
