import { reportError } from "../../base/errors.ts";
import { render } from "../../base/render.ts";
import { statusOf } from "../../loop/status.ts";
import { liveKeepCount } from "../../loop/wording.ts";
import { readRunPlan } from "../../plan/run-plan.ts";
import { headlineOf } from "../../report/outcome.ts";
import { pendingCheckpoint } from "../../store/checkpoint.ts";
import type { Run } from "../../store/run.ts";
import { readStanding } from "../../store/standing.ts";
import { listQuestions } from "../../supervise/questions.ts";
import type { Question } from "../../supervise/types.ts";
import { UNTRUSTED } from "./phrases.ts";
import type { Viewer } from "./view.ts";

interface Call {
  tag: string;
  tone: string;
  title: string;
  text: string;
  button: string;
}

/** Why a run needs the user, if it does. One that they paused themselves does not, and a checkpoint speaks for itself. */
function callOf(run: Run): Call[] {
  const { tag } = run;
  const trouble = (title: string, text: string | null, tone = "warn"): Call[] => [
    { tag, tone, title: `“${tag}” ${title}`, text: text ?? "", button: "Open" },
  ];
  try {
    const standing = readStanding(run);
    const { state, digest } = standing;
    if (pendingCheckpoint(run)) return [];
    if (statusOf(run, standing).interrupted) return trouble("was cut short", "Nothing is lost. Resume it to carry on.");
    if (state.waiting) return trouble("is held up", state.waiting.reason);
    if (state.state === "paused" && state.code !== "user") return trouble("is paused", state.reason);
    if (state.state !== "finished" || !digest || liveKeepCount(digest) === 0) return [];
    const { plan } = readRunPlan(run);
    const { tone, gain, figures, qualifier } = headlineOf({ plan, state, digest }, liveKeepCount(digest));
    return [{ tag, tone, title: `“${tag}” finished: ${gain}`, text: `${figures}. ${qualifier}`, button: "Review" }];
  } catch (error) {
    return trouble("cannot be read", reportError(error).message, "bad");
  }
}

function questionOf({ id, name, incident, expiresAt }: Question): object {
  const minutes = Math.ceil((Date.parse(expiresAt) - Date.now()) / 60_000);
  return { id, name, minutes, ...incident };
}

export function countWaiting(runs: Run[]): number {
  return listQuestions().length + runs.filter(pendingCheckpoint).length + runs.flatMap(callOf).length;
}

/** A run's open checkpoint, with both results side by side. Empty if there is none. */
export function renderCheckpoint(run: Run, { trusted }: Viewer): string {
  const checkpoint = pendingCheckpoint(run);
  if (!checkpoint) return "";
  return render("dashboard/checkpoint.html.hbs", { ...checkpoint, tag: run.tag, untrusted: !trusted && UNTRUSTED });
}

/** Everything that waits for the user, the most urgent first. Empty if nothing does. */
export function renderAttention(runs: Run[], viewer: Viewer): string {
  const questions = listQuestions().map(questionOf);
  const checkpoints = runs.map((run) => renderCheckpoint(run, viewer)).join("");
  const calls = runs.flatMap(callOf).sort((a, b) => Number(a.tone === "good") - Number(b.tone === "good"));
  if (calls.length + questions.length + checkpoints.length === 0) return "";
  const untrusted = !viewer.trusted && UNTRUSTED;
  return render("dashboard/attention.html.hbs", { questions, checkpoints, calls, untrusted });
}
