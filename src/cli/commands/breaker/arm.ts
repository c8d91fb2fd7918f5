import { rmSync } from "node:fs";
import { DeeploopError } from "../../../base/errors.ts";
import { withdrawQuestion } from "../../../claude/breaker-question.ts";
import { type BreakerNote, memoryFile, settingsOf, updateRecord } from "../../../claude/breaker-session.ts";
import { describeJudge } from "../../../judge/config.ts";
import { armSession, disarmSession, readArmed, sessionId } from "../../../store/sessions.ts";
import type { Handler, Invocation } from "../../command.ts";
import { type BudgetFlags, budgetOf, insideClaude, modelOf, type SupervisionFlags, waitOf } from "./options.ts";

interface SessionFlag {
  session?: string;
}

const MEANING = {
  auto: "A loop is corrected twice, then stopped.",
  flag: "A loop pauses the agent, and you are asked.",
};

function sessionOf({ options, claudeSession }: Invocation<SessionFlag>): string {
  const session = sessionId(options.session ?? claudeSession);
  if (session) return session;
  throw new DeeploopError(
    "no_session",
    "Run this inside Claude Code, or give --session with the id that /status shows.",
  );
}

function release(session: string): void {
  const settings = settingsOf(session);
  if (settings) updateRecord(session, settings, (record) => ({ ...withdrawQuestion(record), stopped: undefined }));
  rmSync(memoryFile(session), { force: true });
}

export const on: Handler<SessionFlag & SupervisionFlags & BudgetFlags & { judge?: boolean }> = {
  async consent(invocation) {
    const { options } = invocation;
    const judge = modelOf(options, options.judge);
    // Arming is harmless. Arming again clears the count, and a judge is sent the session's tool calls.
    if (!judge && !settingsOf(sessionOf(invocation))) return undefined;
    const sent = judge ? ` At an alarm, the task, recent tool calls and file names go to ${describeJudge(judge)}.` : "";
    return insideClaude(invocation, "breaker on", `Start the loop breaker afresh, in ${options.mode} mode.${sent}`);
  },
  async run(invocation) {
    const { options, cwd } = invocation;
    const session = sessionOf(invocation);
    const { mode } = options;
    const judge = modelOf(options, options.judge);
    const note: BreakerNote = {
      version: 1,
      mode,
      project: cwd,
      budget: budgetOf(options),
      judge,
      waitSeconds: waitOf(options),
    };
    armSession(session, "breaker", note);
    release(session);
    const judged = judge ? `\nAlarms are judged by ${describeJudge(judge)}.` : "";
    return {
      json: { session_id: session, ...note },
      text: `The breaker is on, in ${mode} mode. ${MEANING[mode]}${judged}`,
    };
  },
};

export const off: Handler<SessionFlag> = {
  consent: async (invocation) => insideClaude(invocation, "breaker off", "Turn off the loop breaker."),
  async run(invocation) {
    const session = sessionOf(invocation);
    release(session);
    const note: BreakerNote = { version: 1, mode: "off", project: invocation.cwd };
    if (readArmed(session, "run")) armSession(session, "breaker", note);
    else disarmSession(session, "breaker");
    return { json: { session_id: session, mode: "off" }, text: "The breaker is off." };
  },
};
