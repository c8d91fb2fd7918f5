import { noteIdea, noteLesson } from "../../../loop/notes.ts";
import { readJournal } from "../../../store/journal.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

export async function run(
  invocation: Invocation<Selection & { learned?: string; idea?: string; experiment?: number }>,
): Promise<Output> {
  const { learned, idea, experiment } = invocation.options;
  const run = await selected(invocation, "running");
  if (learned !== undefined) noteLesson(run, learned, experiment);
  if (idea !== undefined) noteIdea(run, idea);
  if (learned !== undefined || idea !== undefined) return { json: { tag: run.tag, noted: true }, text: "Noted." };
  const journal = readJournal(run);
  return { json: { tag: run.tag, journal }, text: journal };
}
