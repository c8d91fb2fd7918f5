import { describeQuestion } from "../../../supervise/describe.ts";
import type { Action, Answer, Question } from "../../../supervise/types.ts";

export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Asks at the terminal. Undefined if the user cancels, or `signal` says that the question has closed. */
export async function chooseAnswer(question: Question, signal?: AbortSignal): Promise<Answer | undefined> {
  const { select, text } = await import("@clack/prompts");
  const common = { output: process.stderr, signal };
  process.stderr.write(`${describeQuestion(question)}\n`);
  const action = await select<Action>({
    ...common,
    message: "What should the agent do?",
    options: [
      { value: "prompt", hint: "send a correction" },
      { value: "continue", hint: "this once" },
      { value: "allow", hint: `${question.incident.alarm.tool} may repeat in this project` },
      { value: "terminate" },
    ],
  });
  if (typeof action === "symbol") return undefined;
  if (action !== "prompt") return { action };
  const correction = await text({ ...common, message: "Your correction", initialValue: question.incident.message });
  return typeof correction === "symbol" ? undefined : { action, text: correction };
}
