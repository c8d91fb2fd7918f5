import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod";
import { type CommandResult, describeFailure, runCommand } from "../shell/command.ts";
import type { JudgeConfig } from "./config.ts";
import { refusal } from "./refusal.ts";
import type { Answer, Environment, NoAnswer, Question } from "./types.ts";

const tokens = z.number().catch(0);
const resultSchema = z.object({
  is_error: z.boolean(),
  api_error_status: z.number().nullish(),
  result: z.string().optional(),
  structured_output: z.unknown().optional(),
  usage: z.object({
    input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    cache_read_input_tokens: tokens,
    output_tokens: tokens,
  }),
});

const OVERRIDES = {
  CLAUDECODE: undefined,
  CLAUDE_CODE_SESSION_ID: undefined,
  // Even with no tools, `claude` attaches the file that "@/a/path" in a prompt names, and a candidate writes the prompt.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
};

/** Asks the user's own `claude`, on their login, with no tools, hooks, project files or saved session. */
export async function ask(
  config: JudgeConfig,
  question: Question<unknown>,
  env: Environment,
): Promise<Answer<unknown>> {
  const command = quote([
    ...["claude", "-p", "--safe-mode", "--no-session-persistence", "--tools", "", "--output-format", "json"],
    ...["--json-schema", JSON.stringify(z.toJSONSchema(question.schema, { target: "draft-7", io: "input" }))],
    ...["--system-prompt", question.instructions],
    ...(config.model ? ["--model", config.model] : []),
  ]);
  const inherited = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const cwd = mkdtempSync(join(tmpdir(), "deeploop-judge-"));
  try {
    const result = await runCommand(command, {
      cwd,
      timeout: config.timeout,
      input: question.prompt,
      signal: question.signal,
      env: { ...inherited, ...env, ...OVERRIDES },
    });
    return interpret(result);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function interpret(ran: CommandResult): Answer<unknown> {
  const usage = { calls: 1, inputTokens: 0, outputTokens: 0 };
  const fail = (code: NoAnswer["code"], reason: string): NoAnswer => ({ ok: false, code, reason, usage });
  if (ran.timedOut) return fail("timeout", "timed out");
  if (ran.exitCode === 127) return fail("unavailable", "needs `claude` on PATH, or another provider");
  let reply: z.output<typeof resultSchema>;
  try {
    // With the user's "verbose" setting, the result is the last of an array of messages.
    reply = resultSchema.parse([JSON.parse(ran.stdout)].flat().at(-1));
  } catch {
    const failure = describeFailure(ran);
    return fail(failure ? "unavailable" : "malformed", `${failure ?? "printed no result"}: ${ran.output}`);
  }
  const { output_tokens, ...input } = reply.usage;
  usage.inputTokens = input.input_tokens + input.cache_creation_input_tokens + input.cache_read_input_tokens;
  usage.outputTokens = output_tokens;

  // An API error arrives as `subtype: "success"`, and so does a reply that ignored the schema.
  if (reply.is_error && reply.result !== undefined) {
    return { ...refusal(reply.api_error_status ?? undefined, reply.result), usage };
  }
  if (reply.structured_output === undefined) return fail("malformed", "gave no structured reply");
  return { ok: true, value: reply.structured_output, usage };
}
