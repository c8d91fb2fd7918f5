import type { JudgeConfig } from "../judge/config.ts";
import type { Judge, Question } from "../judge/types.ts";

export type JudgeSettings = Partial<JudgeConfig>;

/** Layer 2's model: by default the user's own `claude`. Nothing of it loads until the first alarm. */
export function modelJudge(settings: JudgeSettings = {}): Judge {
  return {
    async ask<Value>(question: Question<Value>) {
      const { createJudge, judgeConfigSchema } = await import("../judge/judge.ts");
      return createJudge(judgeConfigSchema.parse(settings)).ask(question);
    },
  };
}
