import * as z from "zod";
import { choice } from "../base/choice.ts";
import { duration } from "../base/duration.ts";

const ANTHROPIC = { url: "https://api.anthropic.com/v1", keyVariable: "ANTHROPIC_API_KEY" };

/** A plan is stored and shown, so it may name a key's variable but never hold the key. */
const address = z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
  const { username, password, search } = new URL(text);
  return !username && !password && !search;
}, 'must hold no user name, password or query. Put the key in a variable, and name that in "api_key_env"');

export const judgeConfigSchema = z
  .strictObject({
    provider: choice(["claude", "anthropic", "openai-compatible"]).default("claude"),
    model: z.string().min(1).optional(),
    base_url: address.optional(),
    api_key_env: z
      .string()
      .regex(/^[A-Z_][A-Z0-9_]*$/, "expected the name of a variable, such as CEREBRAS_API_KEY, and never the key")
      .optional(),
    timeout: duration.default(120),
  })
  .superRefine((config, context) => {
    const fault = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    if (config.provider === "claude") {
      for (const key of ["base_url", "api_key_env"] as const) {
        if (config[key]) fault(key, 'needs "provider" to be "anthropic" or "openai-compatible"');
      }
      return;
    }
    if (!config.model) fault("model", `is missing, and ${config.provider} needs one`);
    if (config.provider === "openai-compatible" && !config.base_url) {
      fault("base_url", "is missing. Ollama's is http://localhost:11434/v1");
    }
  });

export type JudgeConfig = z.output<typeof judgeConfigSchema>;

/** Where an API judge's calls go, and which variable's value goes with them. */
export function endpointOf(config: JudgeConfig): { url: string; keyVariable: string | undefined } {
  const defaultKey = config.provider === "anthropic" ? ANTHROPIC.keyVariable : undefined;
  return { url: config.base_url ?? ANTHROPIC.url, keyVariable: config.api_key_env ?? defaultKey };
}

/** Who judges, for a consent prompt. */
export function describeJudge(config: JudgeConfig): string {
  if (config.provider === "claude") return `your own \`claude\`${config.model ? ` (${config.model})` : ""}`;
  const { url, keyVariable } = endpointOf(config);
  return `${config.model} at ${url}, with ${keyVariable ? `the key in $${keyVariable}` : "no key"}`;
}
