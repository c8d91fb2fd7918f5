import { describeAnswers, describeQuestion } from "../supervise/describe.ts";
import {
  awaitAnswer,
  closeQuestion,
  DEFAULT_WAIT_SECONDS,
  postQuestion,
  readQuestion,
} from "../supervise/questions.ts";
import { readRecord, withIncident } from "../supervise/records.ts";
import { decisionOf, settle } from "../supervise/respond.ts";
import type { BreakerRecord, Incident } from "../supervise/types.ts";
import { type Settings, updateRecord } from "./breaker-session.ts";
import type { HookInput, HookReply } from "./hook.ts";

// Claude Code shows a hook's message only once the hook has ended. So one hook asks, and the next one waits.

export function haltWith(reason: string): HookReply {
  return { halt: `deeploop's breaker stopped the agent. ${reason}` };
}

export function askUser(session: string, settings: Settings, incident: Incident): HookReply {
  let notice = "";
  updateRecord(session, settings, (record) => {
    const question = postQuestion(record, incident, settings.waitSeconds ?? DEFAULT_WAIT_SECONDS);
    notice = `${describeQuestion(question)}\n${describeAnswers(question)}\nOr press Esc and tell Claude yourself.`;
    return { ...withIncident(withdrawQuestion(record), incident), question: question.id };
  });
  return { notice };
}

/** Every agent of the session waits. A stop is for all of them, and a correction for the one that looped. */
export async function holdForAnswer(input: HookInput, settings: Settings): Promise<HookReply | undefined> {
  const record = readRecord(input.session_id);
  if (record?.stopped) return haltWith(record.stopped);
  const question = record?.question === undefined ? undefined : readQuestion(record.question);
  if (!question) return undefined;
  const incident = settle(question.incident, await awaitAnswer(question.id));
  const decision = decisionOf(incident);
  const { agent, pattern } = incident.alarm;
  if (decision.action === "correct" && agent !== input.agent_id && pattern !== "ping-pong") return undefined;
  let withdrawn = false;
  updateRecord(input.session_id, settings, (now) => {
    if (now.question === question.id) return { ...withIncident(now, incident), question: undefined };
    withdrawn = now.stopped === undefined;
    return now;
  });
  if (decision.action === "stop") return withdrawn ? undefined : haltWith(decision.message);
  return decision.action === "correct" ? { context: decision.message } : undefined;
}

/** For a question that events have overtaken. */
export function withdrawQuestion(record: BreakerRecord): BreakerRecord {
  const question = record.question === undefined ? undefined : readQuestion(record.question);
  if (!question) return record;
  closeQuestion(question.id);
  const incident = { ...question.incident, outcome: "continued" as const, message: "The question was withdrawn." };
  return { ...withIncident(record, incident), question: undefined };
}
