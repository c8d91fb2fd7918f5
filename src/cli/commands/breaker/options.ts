import type * as z from "zod";
import { duration } from "../../../base/duration.ts";
import { DeeploopError } from "../../../base/errors.ts";
import { type JudgeConfig, judgeConfigSchema } from "../../../judge/config.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Budget, Mode } from "../../../supervise/types.ts";
import type { Invocation } from "../../command.ts";

/** Claude Code ends a hook that waits longer than a day, and the call would then go ahead. */
const LONGEST_WAIT_SECONDS = 12 * 3600;

export interface BudgetFlags {
  maxSteps?: number;
  maxTokens?: number;
  maxCost?: number;
  maxTime?: string;
}

export interface SupervisionFlags {
  mode: Mode;
  wait?: string;
  provider?: string;
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
}

function parsed<S extends z.ZodType>(schema: S, value: unknown, flag?: string): z.output<S> {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const faults = error.issues.map(
    ({ path, message }) => `--${flag ?? String(path[0]).replaceAll("_", "-")}: ${message}`,
  );
  throw new DeeploopError("usage", faults.join("\n"));
}

function seconds(flag: string, written: string | undefined): number | undefined {
  return written === undefined ? undefined : parsed(duration, Number(written) || written, flag);
}

export function budgetOf({ maxSteps, maxTokens, maxCost, maxTime }: BudgetFlags): Budget {
  return { steps: maxSteps, tokens: maxTokens, cost: maxCost, seconds: seconds("max-time", maxTime) };
}

export function waitOf({ wait }: SupervisionFlags): number | undefined {
  const waitSeconds = seconds("wait", wait);
  if (Number(waitSeconds) > LONGEST_WAIT_SECONDS)
    throw new DeeploopError("usage", `--wait: the limit is 12h, but got ${wait}.`);
  return waitSeconds;
}

/** Undefined unless a flag names a model, or one is `wanted` anyway. */
export function modelOf(
  { provider, model, baseUrl, apiKeyEnv }: SupervisionFlags,
  wanted = false,
): JudgeConfig | undefined {
  const written = { provider, model, base_url: baseUrl, api_key_env: apiKeyEnv };
  return wanted || Object.values(written).some(Boolean) ? parsed(judgeConfigSchema, written) : undefined;
}

/** In their own terminal the command is the user's. In Claude Code it may be the looping model's, so they are asked. */
export function insideClaude(
  { claudeSession }: Invocation,
  action: string,
  prompt: string,
): ConsentRequest | undefined {
  return claudeSession === undefined ? undefined : { action, subject: prompt, prompt };
}
