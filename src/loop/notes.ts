import { DeeploopError } from "../base/errors.ts";
import { oneLine } from "../base/format.ts";
import { appendJournal, markdownText } from "../store/journal.ts";
import { readRow } from "../store/ledger.ts";
import type { Run } from "../store/run.ts";
import { readStanding, updateState } from "../store/standing.ts";

const LONGEST = 2000;
const REMEMBERED = 20;

/** Puts a note in the journal, and among the latest of its kind, which the brief repeats. */
function note(run: Run, kind: "steering" | "lessons" | "ideas", label: string, text: string): void {
  if (text.trim() === "" || text.length > LONGEST) {
    throw new DeeploopError(
      "usage",
      `Expected from 1 to ${LONGEST} characters of text, but got ${text.trim().length}.`,
    );
  }
  updateState(run, ({ state }) => ({ [kind]: [...state[kind], oneLine(text, LONGEST)].slice(-REMEMBERED) }));
  appendJournal(run, `- **${label}:** ${markdownText(text)}`);
}

export function steer(run: Run, text: string): void {
  note(run, "steering", "The user steered", text);
}

/** What was learned from an experiment, by default the last. */
export function noteLesson(run: Run, text: string, experiment?: number): void {
  const last = (readStanding(run).digest?.rows ?? 1) - 1;
  const about = experiment === undefined ? last : readRow(run, experiment).experiment;
  note(run, "lessons", `Learned from experiment ${about}`, text);
}

export function noteIdea(run: Run, text: string): void {
  note(run, "ideas", "Idea for later", text);
}
