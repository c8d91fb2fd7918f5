import type { Judge, JudgeSettings } from "./types.ts";

/** Nothing of the model's client loads until the first alarm. */
export function modelJudge(settings: JudgeSettings = {}): Judge {
  return async (request) => {
    const { createJudge, judgeConfigSchema } = await import("../judge/judge.ts");
    const { rulingSchema } = await import("./consult.ts");
    const answer = await createJudge(judgeConfigSchema.parse(settings)).ask({ ...request, schema: rulingSchema });
    if (!answer.ok) throw new Error(answer.reason);
    return { ...answer.value, tokens: answer.usage.inputTokens + answer.usage.outputTokens };
  };
}
