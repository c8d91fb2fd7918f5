import { basename } from "node:path";
import { reportError } from "../../base/errors.ts";
import { oneLine, plural } from "../../base/format.ts";
import { render } from "../../base/render.ts";
import type { Repository } from "../../git/repository.ts";
import { listGovernedTasks } from "../../govern/tasks.ts";
import { liveKeepCount } from "../../loop/wording.ts";
import { readRunPlan } from "../../plan/run-plan.ts";
import { headlineOf } from "../../report/outcome.ts";
import { listRecordedLoops } from "../../store/recordings.ts";
import type { Run } from "../../store/run.ts";
import { readStanding } from "../../store/standing.ts";
import { listBreakers } from "../../supervise/records.ts";
import { runsOf } from "../runs.ts";
import { renderAttention } from "./attention.ts";
import { breakerEntry } from "./breakers.ts";
import type { Entry } from "./entry.ts";
import { sparkline } from "./figure.ts";
import { loopEntry, taskEntry } from "./loops.ts";
import { ago, STATE_TONES } from "./phrases.ts";
import type { View, Viewer } from "./view.ts";

const SHOWN = 10;

/** What needs the user, then every run, and the latest of each other kind of loop. */
export function overview(repository: Repository | undefined, viewer: Viewer): View {
  const runs = runsOf(repository);
  const rank = ({ state }: Entry): number => ["running", "paused", "finished", "merged"].indexOf(state);
  const entries = runs.map(runEntry).sort((a, b) => rank(a) - rank(b) || b.time.localeCompare(a.time));
  const groups: [string, Entry[]][] = [
    ["Runs", entries],
    ["Governed tasks", listGovernedTasks().slice(0, SHOWN).map(taskEntry)],
    ["Breakers", listBreakers().slice(0, SHOWN).map(breakerEntry)],
    ["Recorded loops", listRecordedLoops(SHOWN).map(loopEntry)],
  ];
  const shown = (entry: Entry): object => ({
    ...entry,
    when: entry.time && ago(entry.time),
    spark: sparkline(entry.trail),
  });
  const title = repository ? basename(repository.root) : "Your loops";
  const html = render("dashboard/overview.html.hbs", {
    title,
    attention: renderAttention(runs, viewer),
    empty: runs.length === 0,
    repository: repository !== undefined,
    groups: groups.flatMap(([heading, all]) => (all.length > 0 ? [{ heading, entries: all.map(shown) }] : [])),
  });
  return { title, html };
}

function runEntry(run: Run): Entry {
  const bare = { href: `#/runs/${run.tag}`, title: run.tag, figure: "", note: "", trail: [], time: "" };
  try {
    const { state, digest } = readStanding(run);
    const { plan } = readRunPlan(run);
    const kept = digest ? liveKeepCount(digest) : 0;
    const headline = digest && headlineOf({ plan, state, digest }, kept);
    return {
      ...bare,
      title: oneLine(plan.goal, 120),
      detail: `${run.tag} · ${plural(state.experiments, "experiment")}, ${kept} kept`,
      state: state.state,
      tone: STATE_TONES[state.state],
      figure: headline?.gain ?? "No baseline yet",
      note: `${headline?.figures ?? ""}${kept > 0 && !state.final ? ", unconfirmed" : ""}`,
      trail: digest ? [...digest.trail, digest.level] : [],
      time: [state.since, digest?.last.time ?? ""].sort().at(-1) ?? "",
    };
  } catch (error) {
    return { ...bare, detail: oneLine(reportError(error).message, 160), state: "damaged", tone: "bad" };
  }
}
