import type { Alarm } from "../breaker/types.ts";
import { adviceFor, CORRECTION_LEAD } from "./advice.ts";
import type { BreakerRecord } from "./records.ts";
import type { Answer, Decision, Excerpt, Incident } from "./types.ts";

export const DEFAULT_CORRECTIONS = 2;
export const DEFAULT_JUDGE_CALLS = 5;
const SHOWN_STEPS = 6;

/** Layer 2's view of an alarm. With a `fault` it has none. */
export interface Opinion {
  tokens: number;
  fault?: string;
  dismissal?: string;
  correction?: string;
}

export interface Situation {
  record: BreakerRecord;
  recent: Excerpt[];
  consult?(): Promise<Opinion>;
  corrections?: number;
  judgeCalls?: number;
}

/** Decides what an alarm leads to. In `flag` mode that is a question, which `settle` concludes. */
export async function respond(alarm: Alarm, situation: Situation): Promise<Incident> {
  const { record, recent, consult, corrections = DEFAULT_CORRECTIONS, judgeCalls = DEFAULT_JUDGE_CALLS } = situation;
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
  const opinion = overBudget || record.judgeCalls >= judgeCalls ? undefined : await consult?.();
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
