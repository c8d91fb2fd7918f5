import { Breaker } from "../breaker/breaker.ts";
import { allowedTools } from "../supervise/allowlist.ts";
import { withExcerpt } from "../supervise/excerpts.ts";
import { modelJudge } from "../supervise/judge.ts";
import { readRecord, withIncident } from "../supervise/records.ts";
import { decisionOf, respond } from "../supervise/respond.ts";
import { claudeStep } from "../supervise/transcript.ts";
import type { Alarm } from "../supervise/types.ts";
import { askUser, haltWith, holdForAnswer, withdrawQuestion } from "./breaker-question.ts";
import { type Memory, recordOf, type Settings, settingsOf, updateMemory, updateRecord } from "./breaker-session.ts";
import { type HookInput, type HookReply, isUsersPrompt } from "./hook.ts";
import { tokensSince } from "./tokens.ts";

const LONGEST_TASK = 4000;

/** PreToolUse: lets no call start while the session is stopped, or while a question waits for the user. */
export async function breakerBeforeTool(input: HookInput): Promise<HookReply | undefined> {
  const settings = settingsOf(input.session_id);
  const held = settings && (await holdForAnswer(input, settings));
  const reason = held?.halt ?? held?.context;
  return reason ? { halt: held?.halt, permission: { decision: "deny", reason } } : undefined;
}

/** PostToolBatch, the only event that sees every call. */
export async function breakerAfterTools(input: HookInput): Promise<HookReply | undefined> {
  const session = input.session_id;
  const settings = settingsOf(session);
  if (!settings) return undefined;
  // A call that Claude Code refuses by itself, such as an edit with no match, has no PreToolUse to wait in.
  const held = await holdForAnswer(input, settings);
  if (held) return held;
  const { alarm, recent, task } = updateMemory(session, (memory) => {
    return { alarm: observe(input, settings, memory), recent: memory.recent, task: memory.task };
  });
  if (!alarm) return undefined;

  const judge = settings.judge && modelJudge(settings.judge);
  const incident = await respond(alarm, {
    record: recordOf(session, settings),
    recent,
    task,
    root: settings.root,
    judge,
  });
  if (incident.outcome === "asked") return askUser(session, settings, incident);
  updateRecord(session, settings, (record) => withIncident(record, incident));
  const decision = decisionOf(incident);
  if (decision.action === "continue") return undefined;
  if (decision.action === "stop") return haltWith(decision.message);
  return { context: decision.message, notice: `deeploop corrected a loop: ${incident.message}` };
}

/** A batch is one decision of the model's, so it raises at most one alarm. */
function observe(input: HookInput, settings: Settings, memory: Memory): Alarm | undefined {
  const breaker = new Breaker({ budget: settings.budget, allow: allowedTools(settings.project) }, memory.snapshot);
  const who = { agent: input.agent_id, role: input.agent_id && input.agent_type, at: Date.now() - memory.idle };
  const spent =
    settings.budget?.tokens && input.transcript_path ? tokensSince(input.transcript_path, memory.cursor) : undefined;
  const alarms = (input.tool_calls ?? []).flatMap(({ tool_name, tool_input, tool_response }, index) => {
    const step = {
      ...claudeStep(tool_name, tool_input, tool_response),
      ...who,
      tokens: index === 0 ? spent?.tokens : 0,
    };
    memory.recent = withExcerpt(memory.recent, step, breaker.usage.steps);
    return breaker.observe(step) ?? [];
  });
  memory.snapshot = breaker.snapshot();
  memory.cursor = spent?.cursor;
  return alarms.find(({ pattern }) => pattern === "budget") ?? alarms[0];
}

/** UserPromptSubmit: the user's own words lift a stop and settle a question. A background task's do not. */
export function breakerOnPrompt(input: HookInput): undefined {
  const { session_id: session, prompt = "" } = input;
  const settings = settingsOf(session);
  if (!settings || !isUsersPrompt(input)) return;
  updateMemory(session, (memory) => {
    memory.task = `${memory.task}\n\n${prompt.slice(0, LONGEST_TASK)}`.slice(-LONGEST_TASK).trim();
    if (!memory.snapshot) return;
    memory.idle = Date.now() - (memory.snapshot.lastAt ?? Date.now());
    // The steps are still known, but the next loop is corrected before it is stopped.
    memory.snapshot.loops = [];
  });
  updateRecord(session, settings, (record) => ({ ...withdrawQuestion(record), stopped: undefined }));
}

/** SessionStart: after compaction the model must read again what it no longer has. */
export function breakerOnStart({ session_id, source }: HookInput): undefined {
  if (source === "compact") breakerForget(session_id);
}

/** For a verdict: a discard puts the files back, so reading and editing them as before is no loop. */
export function breakerForget(session: string): void {
  if (!settingsOf(session)) return;
  updateMemory(session, (memory) => {
    const breaker = new Breaker({}, memory.snapshot);
    breaker.forget();
    memory.snapshot = breaker.snapshot();
  });
}

/** Why the breaker stopped this session, until the user speaks again. */
export function breakerStopped(session: string): string | undefined {
  return settingsOf(session) && readRecord(session)?.stopped;
}
