import { quote } from "shell-quote";
import { DeeploopError } from "../../base/errors.ts";
import { runCommand } from "../../shell/command.ts";
import { MEBIBYTE } from "../../store/files.ts";
import { Supervisor } from "../../supervise/supervisor.ts";
import type { Agent, Reply, Turn } from "../agent.ts";
import { failureOf, overtime, runAgent } from "../command.ts";
import { eachLine } from "../lines.ts";
import { Conversation } from "./conversation.ts";
import { describeBounds, TOOLS } from "./permission.ts";

/** For `claude` to report its cost and exit, once it is interrupted or has answered. */
const GRACE_MS = 5000;

export interface ClaudeOptions {
  model?: string;
  /** Seconds for one turn. */
  timeout: number;
}

/** The user's own `claude`, on their login and settings, in a new conversation for each turn. */
export async function claudeAgent(options: ClaudeOptions): Promise<Agent> {
  if ((await runCommand("command -v claude", { cwd: "/", timeout: 60 })).exitCode !== 0) {
    const cure = "Install Claude Code, or name another agent with --agent-command.";
    throw new DeeploopError("no_agent", `\`claude\` is not on PATH. ${cure}`);
  }
  const supervisors = new Map<string, Supervisor>();
  return {
    take(turn) {
      const { label: name, project: root } = turn;
      const earlier = supervisors.get(name);
      const supervisor = earlier && !earlier.stopped ? earlier : new Supervisor({ name, root });
      supervisors.set(name, supervisor);
      // A new conversation rightly reads again what the last one read.
      supervisor.forget();
      return converse(turn, supervisor, options);
    },
  };
}

async function converse(turn: Turn, supervisor: Supervisor, { model, timeout }: ClaudeOptions): Promise<Reply> {
  const { folder, project, drafting = false, dollars, signal } = turn;
  const bounds = { folder, approved: !drafting };
  const command = quote([
    ...["exec", "claude", "-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    ...["--no-session-persistence", "--strict-mcp-config", "--permission-mode", "dontAsk", "--tools", TOOLS.join()],
    ...["--append-system-prompt", describeBounds(bounds)],
    ...(drafting ? ["--add-dir", project] : []),
    ...(model ? ["--model", model] : []),
    ...(dollars ? ["--max-budget-usd", String(dollars)] : []),
  ]);
  const conversation = new Conversation(turn, bounds, supervisor);
  const killer = new AbortController();
  let grace: NodeJS.Timeout | undefined;
  const killSoon = (): void => {
    grace ??= setTimeout(() => killer.abort(), GRACE_MS);
  };
  const interrupt = (): void => {
    conversation.interrupt();
    killSoon();
  };
  // A kill would leave the longest turns, which cost most, out of the run's dollars.
  let late = false;
  const deadline = setTimeout(() => {
    late = !conversation.reply;
    interrupt();
  }, timeout * 1000);
  signal.addEventListener("abort", interrupt);
  if (signal.aborted) killer.abort();
  try {
    const onOutput = eachLine(64 * MEBIBYTE, (line) => {
      conversation.hear(line);
      if (conversation.reply) killSoon();
    });
    const result = await runAgent(command, turn, {
      timeout: timeout + GRACE_MS / 1000,
      input: conversation.input,
      onOutput,
      signal: killer.signal,
    });
    conversation.account();
    if (late) return overtime(timeout);
    const silent = { kind: "failed", reason: "claude ended with no result." } as const;
    return conversation.reply ?? failureOf(result, timeout) ?? silent;
  } finally {
    clearTimeout(deadline);
    clearTimeout(grace);
    signal.removeEventListener("abort", interrupt);
    conversation.input.destroy();
  }
}
