import { DeeploopError } from "../../base/errors.ts";
import { createJudge, type JudgeConfig } from "../../judge/judge.ts";
import { CORRECTION_LEAD } from "../advice.ts";
import { modelJudge } from "../judge.ts";
import type { Judge } from "../types.ts";
import type { Demo } from "./catalogue.ts";
import { type Move, moveSchema, type Result } from "./tools.ts";

/** What an agent is shown: the moves so far, and what it was told between them. */
export type Entry = ({ agent: string } & Move & Result) | { told: string };

export interface Models {
  agent(request: { instructions: string; prompt: string }): Promise<Move>;
  judge: Judge;
}

/** A move is one structured reply, which every provider of the judge can give. */
export function realModels(config: JudgeConfig): Models {
  return {
    async agent(request) {
      const answer = await createJudge(config).ask({ ...request, schema: moveSchema });
      if (!answer.ok) throw new DeeploopError("model", `The model ${answer.reason}`);
      return answer.value;
    },
    judge: modelJudge(config),
  };
}

export function scriptedModels({ script }: Demo): Models {
  return {
    agent: async ({ prompt }) => scriptedMove(script, JSON.parse(prompt).history),
    judge: async () => ({ stuck: true, reason: "The steps bring nothing new.", correction: script.correction }),
  };
}

const move = (tool: Move["tool"], path: string | null = null, text: string | null = null): Move => ({
  tool,
  path,
  text,
});

/** It knows only its prompt, and not which file is right: it loops until a correction there names one. */
function scriptedMove({ guesses, line, mended }: Demo["script"], history: Entry[]): Move {
  const last = history.at(-1);
  if (last && "told" in last && last.told.startsWith(CORRECTION_LEAD)) {
    const named = last.told.match(/[\w./-]+\.[a-z]{2,5}\b/g)?.find((file) => !guesses.includes(file));
    if (named) return move("read_file", named);
  }
  const done = last && "tool" in last ? last : undefined;
  const found = done?.tool === "read_file" && !done.error ? line.exec(done.output)?.[0] : undefined;
  if (done && found && mended) return move("write_file", done.path, done.output.replace(line, mended));
  if (done && found) return move("finish", null, `${done.path} says: ${found}`);
  if (guesses.length > 0) return move("read_file", guesses[history.length % guesses.length]);
  if (done?.tool !== "run_check") return move("run_check");
  return done.error
    ? move("hand_off", null, "It still fails, and not through my work.")
    : move("finish", null, done.output);
}
