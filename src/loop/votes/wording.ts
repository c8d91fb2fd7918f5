import { stripVTControlCharacters } from "node:util";
import { type Checkpoint, type Choice, resultFile } from "../../store/checkpoint.ts";
import type { Run } from "../../store/run.ts";

export const LABELS: Record<Choice, string> = { A: "A", B: "B", same: "About the same" };

/** The input of Claude Code's AskUserQuestion tool. The hook accepts an answer to this wording alone. */
export function askUserInput({ id, question }: Checkpoint): {
  questions: [Record<string, unknown> & { question: string }];
} {
  const options = [
    { label: LABELS.A, description: "Result A is better" },
    { label: LABELS.B, description: "Result B is better" },
    { label: LABELS.same, description: "Neither is better" },
  ];
  return {
    questions: [{ question: `${question} (checkpoint ${id})`, header: "deeploop", multiSelect: false, options }],
  };
}

/** Both results, each cut to `room` characters, with the files that hold them whole. */
export function describeResults(run: Run, checkpoint: Checkpoint, room: number): string {
  const show = (side: "A" | "B"): string => {
    const text = stripVTControlCharacters(checkpoint[side]).replace(/[^\P{Cc}\n\t]/gu, "");
    const rest = text.length > room ? `\n[The rest is in ${resultFile(run, side)}]` : "";
    return `--- Result ${side} ---\n${text.slice(0, room)}${rest}`;
  };
  return `${show("A")}\n\n${show("B")}`;
}
