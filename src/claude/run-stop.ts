import { existsSync } from "node:fs";
import { oneLine } from "../base/format.ts";
import { renderBrief } from "../loop/brief.ts";
import { describeOutcome } from "../loop/describe.ts";
import type { Outcome } from "../loop/job.ts";
import { notify } from "../loop/notify.ts";
import { claimOutcome } from "../loop/perform.ts";
import { boundRun } from "../loop/select.ts";
import { step } from "../loop/step.ts";
import { renderSummary } from "../loop/summary.ts";
import { describeFinal, describeRow, liveKeepCount } from "../loop/wording.ts";
import type { Run } from "../store/run.ts";
import { disarmSession } from "../store/sessions.ts";
import { readStanding } from "../store/standing.ts";
import type { State } from "../store/state.ts";
import { breakerForget, breakerStopped } from "./breaker-hook.ts";
import { type HookInput, type HookReply, othersAreEditing } from "./hook.ts";
import { pauseSession } from "./interruption.ts";
import { combine } from "./output.ts";
import { notePresence } from "./presence.ts";
import { chargeTokens } from "./usage.ts";
import { endOutage } from "./waking.ts";

/** Stop: moves the session's run on, and tells Claude what to do next, if anything. */
export async function runStop(input: HookInput): Promise<HookReply | undefined> {
  const session = input.session_id;
  const run = boundRun(session);
  if (!run) return undefined;
  notePresence(session);
  // A start that failed has left nothing but its outcome.
  const before = existsSync(run.mirror) ? readStanding(run).state : undefined;
  if (before && before.session_id !== session) return void disarmSession(session, "run");
  if (before?.state === "paused") {
    const outcome = claimOutcome(run);
    return outcome && replyTo(run, [outcome], before);
  }
  if (before) await Promise.all([endOutage(input), chargeTokens(input)]);
  if (othersAreEditing(input)) return undefined;
  const tripped = before?.state === "running" && breakerStopped(session);
  if (tripped) return pauseSession(session, "breaker", tripped);

  const { outcomes, state } = await step(run, session, input.last_assistant_message?.trim() || "No hypothesis given");
  if (outcomes.length > 0) breakerForget(session);
  if (state?.code === "idle") await notify(run, "paused", state.reason ?? "");
  if (state) disarmSession(session, "draft");
  if (state && state.session_id !== session) return undefined;
  return before?.state === "running" || outcomes.length > 0 ? replyTo(run, outcomes, state) : undefined;
}

function lineFor(outcome: Outcome): string | undefined {
  if (outcome.error?.code === "checkpoint") return undefined;
  if (outcome.error) return `deeploop: ${oneLine(outcome.error.message, 300)}`;
  if (outcome.kind !== "try") return undefined;
  const { duplicate_of, hypothesis } = outcome.result;
  return `deeploop ${duplicate_of === undefined ? "" : "repeat of "}${describeRow(outcome.result)} · ${oneLine(hypothesis, 80)}`;
}

function replyTo(run: Run, outcomes: Outcome[], state: State | undefined): HookReply {
  const news = outcomes.map((outcome) => ({ context: describeOutcome(outcome), notice: lineFor(outcome) }));
  if (state?.state === "running") return combine([...news, { context: renderBrief(run) }]);
  if (state?.state === "paused") {
    const notice = `deeploop paused "${run.tag}". ${state.reason} \`/deeploop resume\` carries it on.`;
    return { notice: combine([...news, { notice }]).notice };
  }
  const ended = state?.state === "finished" && !outcomes.some(({ kind }) => kind === "merge");
  return combine(ended ? [...news, ending(run)] : news);
}

function ending(run: Run): HookReply {
  const { state, digest } = readStanding(run);
  const result = state.final && digest ? ` ${describeFinal(digest.baseline.metric, state.final)}.` : "";
  const next =
    digest && liveKeepCount(digest) > 0
      ? `Then run \`deeploop merge --tag ${run.tag}\`. It asks the user, and their answer is the decision, so do not ask ` +
        "first. If they decline, stop."
      : "There is nothing to merge.";
  return {
    notice: `deeploop finished "${run.tag}" (${state.code}).${result}`,
    context: `${renderSummary(run)}\nThe run is over: make no more edits. Show the user this summary, with its figures as they are. ${next}`,
  };
}
