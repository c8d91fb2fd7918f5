import { oneLine } from "../../base/format.ts";
import { render } from "../../base/render.ts";
import { statusOf } from "../../loop/status.ts";
import { readRunPlan } from "../../plan/run-plan.ts";
import { pendingCheckpoint } from "../../store/checkpoint.ts";
import type { Run } from "../../store/run.ts";
import { readStanding } from "../../store/standing.ts";
import { ago, STATE_TONES } from "./phrases.ts";
import type { View, Viewer } from "./view.ts";

const TABS = { "": "Progress", "/journal": "Journal", "/plan": "Plan" };

/** One of a run's tabs, under its heading and the actions that its state allows. */
export function framed(run: Run, tab: keyof typeof TABS, body: string, { token }: Viewer): View {
  const standing = readStanding(run);
  const { state, code, reason, since, activity, interrupted, waiting } = statusOf(run, standing);
  // A checkpoint speaks for itself, and the hypothesis would tell which of its results is the new one.
  const doing = pendingCheckpoint(run) ? null : activity;
  const underWay = state === "running" || state === "paused";
  const warnings = [
    interrupted && "Its last step was cut short. Nothing is lost: resume it to carry on.",
    state === "paused" && code !== "user" && code !== "checkpoint" && reason,
    waiting && `The model was held up ${ago(waiting.since)}: ${waiting.reason}`,
  ];
  const html = render("dashboard/run-frame.html.hbs", {
    tag: run.tag,
    goal: oneLine(readRunPlan(run).plan.goal, 200),
    state,
    tone: STATE_TONES[state],
    when: state === "running" && standing.digest ? `last result ${ago(standing.digest.last.time)}` : ago(since),
    activity: doing,
    hypothesis: doing && oneLine(standing.state.in_flight?.hypothesis ?? "", 160),
    warning: warnings.find(Boolean),
    pause: state === "running",
    resume: state === "paused" || interrupted ? "Resume" : state === "finished" && code !== "limit" && "Extend",
    finish: underWay && standing.digest,
    report: standing.digest && `/report/${run.tag}?token=${token}`,
    tabs: Object.entries(TABS).map(([path, label]) => ({ path, label, current: path === tab })),
    body,
  });
  return { title: run.tag, html };
}
