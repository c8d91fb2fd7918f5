import { formatChange, formatDuration, formatList, formatPercent, formatValue, oneLine } from "../base/format.ts";
import { matcher } from "../base/globs.ts";
import { render } from "../base/render.ts";
import { readRunPlan } from "../plan/run-plan.ts";
import type { Row } from "../store/row.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import { readCalibration } from "./calibration.ts";
import { Lane } from "./lane.ts";
import { withBaseline } from "./select.ts";
import { limitsOf, readingOf } from "./stop-rule.ts";
import { describeCounts, describeRow } from "./wording.ts";

/** With a verdict before it, this stays under the 10,000 characters that Claude Code passes on whole. */
const LONGEST = 7000;

export interface BriefOptions {
  /** Where the model edits, if not in the run's own worktree. */
  worktree?: string;
  /** The agent has no Stop hook and no deeploop command: it edits, states its hypothesis and exits. */
  headless?: boolean;
  /** What other lanes are trying. */
  others?: string[];
}

/** All that a model with no memory needs to go on. Its size does not grow with the run. */
export function renderBrief(run: Run, options: BriefOptions = {}): string {
  const { plan } = readRunPlan(run);
  const { state, digest } = withBaseline(readStanding(run));
  const calibration = readCalibration(run);
  const { metric } = plan;
  const limits = limitsOf(plan, state);
  const reading = readingOf(plan, state, digest);
  const isProtected = matcher(plan.protect);
  const protect = [...plan.protect, ...plan.add.filter((path) => !isProtected(path))];
  const saved = options.worktree ? "" : (new Lane(run).note.saved ?? "");
  const isDead = (row: Row): boolean => row.status === "discard";
  const fill = (room: number): string => {
    const cut = (text: string, length: number): string => oneLine(text, Math.ceil(length * room));
    const latest = <T>(items: T[], count: number): T[] => items.slice(-Math.ceil(count * room));
    const measured = (row: Row): string =>
      `#${row.experiment} ${formatChange(row.change ?? 0)}: ${cut(row.hypothesis, 140)}`;
    const failed = (row: Row): string =>
      `#${row.experiment} ${row.status}: ${cut(row.hypothesis, 100)} (${cut(row.reason, 120)})`;
    return render("brief.md.hbs", {
      tag: run.tag,
      goal: cut(plan.goal, 1000),
      worktree: options.worktree ?? run.worktree,
      headless: options.headless ?? false,
      scope: cut(formatList(plan.scope, 15), 400),
      protect: cut(formatList(protect, 15), 400),
      metric: cut(metric.name, 80),
      direction: metric.direction,
      baseline: formatValue(digest.baseline.value ?? 0),
      best: formatValue(digest.best),
      target: metric.target === undefined ? "" : formatValue(metric.target),
      smallestGain: calibration?.metric?.smallestGain ? formatPercent(calibration.metric.smallestGain) : "",
      guards: cut(plan.guards.map(({ name }) => name).join(", "), 200),
      counts: describeCounts(digest),
      limit: `${limits.experiments} experiments or ${formatDuration(limits.time)}`,
      last: digest.experiments > 0 ? describeRow(digest.last) : "",
      reading: `${reading.state}. ${reading.reason}`,
      nearStall: reading.nearStall,
      steering: state.steering.slice(-8).map((text) => cut(text, 500)),
      worked: latest(digest.keeps, 8).map(measured),
      dead: latest(digest.misses.filter(isDead), 10).map(measured),
      unsettled: latest(
        digest.misses.filter((row) => !isDead(row)),
        5,
      ).map(failed),
      vetoed: digest.vetoes.map((row) => cut(row.hypothesis, 120)),
      lessons: latest(state.lessons, 6).map((text) => cut(text, 200)),
      ideas: latest(state.ideas, 8).map((text) => cut(text, 160)),
      others: (options.others ?? []).slice(0, 16).map((text) => cut(text, 120)),
      saved,
      profile: calibration?.profile?.lines.slice(0, Math.ceil(1500 * room)) ?? "",
    });
  };
  let brief = fill(1);
  for (let room = 0.8; brief.length > LONGEST && room > 0.1; room *= 0.8) brief = fill(room);
  return brief;
}
