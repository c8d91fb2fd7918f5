import type * as z from "zod";

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

export interface Question<Value> {
  /** The system prompt. Text from elsewhere belongs in `prompt`. */
  instructions: string;
  prompt: string;
  /** An object schema that JSON Schema can express. */
  schema: z.ZodType<Value>;
  signal?: AbortSignal;
}

export interface NoAnswer {
  ok: false;
  code: "rate_limit" | "outage" | "timeout" | "malformed" | "unavailable";
  /** The end of a sentence that begins "The judge". It holds no key. */
  reason: string;
  usage: Usage;
}

export type Answer<Value> = { ok: true; value: Value; usage: Usage } | NoAnswer;

/** A model with a fresh context for each question. `ask` reports a failure; it does not throw one. */
export interface Judge {
  ask<Value>(question: Question<Value>): Promise<Answer<Value>>;
}

export type Environment = Record<string, string | undefined>;
