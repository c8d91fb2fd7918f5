import * as z from "zod";
import { oneLine } from "../base/format.ts";
import type { JudgeConfig } from "./config.ts";
import type { Answer, Environment, Judge, Question, Usage } from "./types.ts";

export { describeJudge, type JudgeConfig, judgeConfigSchema } from "./config.ts";
export type { Answer, Judge, NoAnswer, Usage } from "./types.ts";

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

/** `env` is the whole environment: the source of keys, and all that `claude` is given. */
export function createJudge(config: JudgeConfig, env: Environment = process.env): Judge {
  return {
    async ask<Value>(question: Question<Value>): Promise<Answer<Value>> {
      const { ask } = await (config.provider === "claude" ? import("./claude.ts") : import("./api.ts"));
      const answer = await ask(config, question, env);
      if (!answer.ok) return { ...answer, reason: oneLine(withoutSecrets(answer.reason, config, env), 400) };
      const checked = question.schema.safeParse(answer.value);
      if (checked.success) return { ...answer, value: checked.data };
      const reason = `gave a reply of the wrong shape: ${withoutSecrets(z.prettifyError(checked.error), config, env)}`;
      return { ok: false, code: "malformed", reason: oneLine(reason, 400), usage: answer.usage };
    },
  };
}

/** Some servers quote the key that they refused. */
function withoutSecrets(text: string, config: JudgeConfig, env: Environment): string {
  const names = [config.api_key_env, "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];
  const secrets = names.flatMap((name) => (name && env[name]?.trim()) || []);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
}
