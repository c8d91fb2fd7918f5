import type { Alarm } from "../breaker/types.ts";
import { adviceFor, CORRECTION_LEAD } from "./advice.ts";
import type { Answer, BreakerRecord, Decision, Excerpt, Incident, SupervisorOptions } from "./types.ts";

const DEFAULT_CORRECTIONS = 2;
const DEFAULT_JUDGE_CALLS = 5;
const SHOWN_STEPS = 6;

export interface Situation extends Pick<SupervisorOptions, "judge" | "judgeCalls" | "corrections"> {
  record: BreakerRecord;
  recent: Excerpt[];
  task: string;
  /** The folder that the agent works in. */
  root: string;
}

/** Decides what an alarm leads to. In `flag` mode that is a question, which `settle` concludes. */
export async function respond(alarm: Alarm, situation: Situation): Promise<Incident> {
  const { record, recent, corrections = DEFAULT_CORRECTIONS, judgeCalls = DEFAULT_JUDGE_CALLS } = situation;
  const excerpts = recent.filter(({ step }) => alarm.steps.includes(step)).slice(-SHOWN_STEPS);
  const base = { alarm, at: new Date().toISOString(), excerpts };
  const overBudget = alarm.pattern === "budget";
  if (record.mode === "auto") {
    if (overBudget) return { ...base, outcome: "stopped", message: alarm.message };
    if (correctionsIgnored(alarm, record.incidents) >= corrections) {
      const ignored = corrections > 0 ? " The agent was corrected, and went on looping." : "";
      return { ...base, outcome: "stopped", message: alarm.message + ignored };
    }
  }
  const judging = !overBudget && record.judgeCalls < judgeCalls ? situation.judge : undefined;
  const opinion = judging && (await (await import("./consult.ts")).consult(judging, alarm, situation));
  const judge = opinion && { tokens: opinion.tokens, fault: opinion.fault };
  if (opinion?.dismissal !== undefined) return { ...base, judge, outcome: "dismissed", message: opinion.dismissal };
  const message = opinion?.correction ?? adviceFor(alarm);
  return { ...base, judge, outcome: record.mode === "auto" ? "corrected" : "asked", message };
}

function correctionsIgnored(alarm: Alarm, incidents: readonly Incident[]): number {
  const related = incidents.filter(({ alarm: earlier }) => {
    return earlier.agent === alarm.agent || [earlier.pattern, alarm.pattern].includes("ping-pong");
  });
  const sameLoop = related.slice(Math.max(0, related.length - (alarm.streak - 1)));
  return sameLoop.filter(({ outcome }) => outcome === "corrected").length;
}

/** A question's incident, once the user has answered or failed to. */
export function settle(incident: Incident, answer: Answer | undefined): Incident {
  const { message, tool } = incident.alarm;
  switch (answer?.action) {
    case "continue":
      return { ...incident, outcome: "continued", message: "The user let the agent continue." };
    case "allow":
      return { ...incident, outcome: "allowed", message: `The user allowed ${tool} to repeat.` };
    case "prompt":
      return { ...incident, outcome: "corrected", message: answer.text ?? incident.message };
    case "terminate":
      return { ...incident, outcome: "stopped", message: `${message} The user chose to terminate.` };
    default:
      return { ...incident, outcome: "stopped", message: `${message} Nobody answered in time.` };
  }
}

export function decisionOf(incident: Incident): Decision {
  const { outcome, message } = incident;
  if (outcome === "corrected") return { action: "correct", message: `${CORRECTION_LEAD} ${message}`, incident };
  return outcome === "stopped" ? { action: "stop", message, incident } : { action: "continue", incident };
}
