import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { formatDuration, oneLine } from "../base/format.ts";
import { packageRoot } from "../base/package.ts";
import { WITHOUT_GIT_CONTEXT } from "../git/git.ts";
import { type CommandOptions, type CommandResult, describeFailure, runCommand } from "../shell/command.ts";
import { homePath } from "../store/home.ts";
import type { Agent, Reply, Turn } from "./agent.ts";
import { eachLine } from "./lines.ts";

const TRYING = /^\W*trying\W*:\W*(.+)/im;
const USAGE = /^USAGE(?: +(?:tokens|dollars)=\d+(?:\.\d+)?)+$/;
const RATE_LIMIT = /rate.?limit|usage limit|too many requests|resource.?exhausted|quota exceeded|overloaded/i;
/** EX_TEMPFAIL of sysexits.h, and the shell's codes for a program that it cannot run. */
const [TRY_LATER, CANNOT_RUN] = [75, [126, 127]];

/** Any program as an agent: the prompt is its stdin, and its last line is the hypothesis. */
export function commandAgent(command: string, timeout: number): Agent {
  return {
    async take(turn) {
      const onOutput = eachLine(4096, (line) => announceFrom(line, turn));
      const result = await runAgent(command, turn, { timeout, input: turn.prompt, onOutput });
      const lines = linesOf(result.stdout);
      for (const line of lines.filter((line) => USAGE.test(line))) {
        const amount = (name: string): number => Number(new RegExp(`${name}=(\\S+)`).exec(line)?.[1] ?? 0);
        turn.spend({ tokens: Math.round(amount("tokens")), dollars: amount("dollars") });
      }
      const hypothesis = lines.findLast((line) => !USAGE.test(line)) ?? "";
      return failureOf(result, timeout) ?? { kind: "done", hypothesis };
    },
  };
}

/** Runs an agent's program where it can call this very deeploop, and as no part of the session that started us. */
export function runAgent(command: string, turn: Turn, options: Omit<CommandOptions, "cwd">): Promise<CommandResult> {
  const env = {
    ...WITHOUT_GIT_CONTEXT,
    ...turn.env,
    PATH: [join(packageRoot, "bin"), process.env.PATH].join(delimiter),
    DEEPLOOP_HOME: homePath(),
    CLAUDECODE: undefined,
    CLAUDE_CODE_SESSION_ID: undefined,
  };
  return runCommand(command, { cwd: turn.folder, signal: turn.signal, ...options, env: { ...env, ...options.env } });
}

export function announceFrom(text: string, turn: Turn): void {
  const idea = TRYING.exec(text)?.[1];
  if (idea) turn.announce(idea);
}

export function linesOf(output: string): string[] {
  return stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .flatMap((line) => line.trim() || []);
}

export function overtime(timeout: number): Reply {
  return { kind: "failed", reason: `The agent was ended after ${formatDuration(timeout)} (--agent-timeout).` };
}

export function failureOf(result: CommandResult, timeout: number): Reply | undefined {
  if (result.timedOut) return overtime(timeout);
  const failure = describeFailure(result);
  if (!failure) return undefined;
  const ending = linesOf(result.output.slice(-2000)).slice(-3).join(" ");
  const reason = `The agent ${failure}${ending ? `: ${oneLine(ending, 400)}` : "."}`;
  if (result.exitCode === TRY_LATER || RATE_LIMIT.test(ending)) return { kind: "limited", reason };
  return { kind: "failed", reason, fatal: CANNOT_RUN.includes(result.exitCode ?? 0) };
}
