import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  generateText,
  jsonSchema,
  type LanguageModelMiddleware,
  type LanguageModelUsage,
  NoObjectGeneratedError,
  Output,
  wrapLanguageModel,
} from "ai";
import * as z from "zod";
import { endpointOf, type JudgeConfig } from "./config.ts";
import { refusal } from "./refusal.ts";
import type { Answer, Environment, NoAnswer, Question, Usage } from "./types.ts";

const REPLY_TOKENS = 4096;

/**
 * The SDK announces its first warning on stdout, where that would spoil a hook's or a command's JSON. Its own switch is a
 * global, which would also silence the SDK of whoever uses the breaker as a library.
 */
const withoutWarnings: LanguageModelMiddleware = {
  specificationVersion: "v3",
  wrapGenerate: async ({ doGenerate }) => ({ ...(await doGenerate()), warnings: [] }),
};

/** Asks the Anthropic API or an OpenAI-compatible endpoint, once: the caller decides whether to try again. */
export async function ask(
  config: JudgeConfig,
  question: Question<unknown>,
  env: Environment,
): Promise<Answer<unknown>> {
  const { url: baseURL, keyVariable } = endpointOf(config);
  const apiKey = keyVariable && env[keyVariable]?.trim();
  if (keyVariable && !apiKey) {
    const reason = `needs its key in $${keyVariable}, which is not set`;
    return { ok: false, code: "unavailable", reason, usage: { ...usageOf(), calls: 0 } };
  }
  const provider =
    config.provider === "anthropic"
      ? createAnthropic({ baseURL, apiKey })
      : createOpenAICompatible({ name: "judge", baseURL, apiKey, supportsStructuredOutputs: true });
  const schema = jsonSchema(z.toJSONSchema(question.schema, { target: "draft-7" }) as object);
  const deadline = AbortSignal.timeout(Math.ceil(config.timeout * 1000));
  let usage = usageOf();
  const fail = (code: NoAnswer["code"], reason: string): NoAnswer => ({ ok: false, code, reason, usage });
  try {
    const reply = await generateText({
      model: wrapLanguageModel({ model: provider.languageModel(String(config.model)), middleware: withoutWarnings }),
      system: question.instructions,
      prompt: question.prompt,
      output: Output.object({ schema }),
      maxOutputTokens: REPLY_TOKENS,
      maxRetries: 0,
      abortSignal: question.signal ? AbortSignal.any([deadline, question.signal]) : deadline,
    });
    usage = usageOf(reply.usage);
    // "other" is a server's own word for the end, such as "eos", or none. The SDK parses such a reply too.
    const finished = reply.finishReason === "stop" || (reply.finishReason === "other" && reply.text !== "");
    if (!finished) return fail("malformed", `did not finish its reply (${reply.finishReason})`);
    return { ok: true, value: reply.output, usage };
  } catch (error) {
    if (deadline.aborted) return fail("timeout", "timed out");
    if (NoObjectGeneratedError.isInstance(error)) {
      usage = usageOf(error.usage);
      return fail("malformed", "gave a reply that is not JSON");
    }
    const status = APICallError.isInstance(error) ? error.statusCode : undefined;
    const { message } = error as Error;
    if (status === 200) return fail("malformed", `failed at ${baseURL}: ${message}`);
    return { ...refusal(status, message, baseURL), usage };
  }
}

function usageOf(reported?: LanguageModelUsage): Usage {
  return { calls: 1, inputTokens: reported?.inputTokens ?? 0, outputTokens: reported?.outputTokens ?? 0 };
}
