import { DeeploopError } from "../base/errors.ts";
import { readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";
import { exclusively, poll } from "../store/lock.ts";
import { allowTool } from "./allowlist.ts";
import { namesIn, removeExpired } from "./expiry.ts";
import { ACTIONS, type Answer, type BreakerRecord, type Incident, type Question } from "./types.ts";

export const DEFAULT_WAIT_SECONDS = 300;
const LONGEST_PROMPT = 8000;

const folder = (): string => homePath("breaker-questions");
const fileOf = (id: string): string => homePath("breaker-questions", `${id}.json`);
const isOpen = ({ answer, expiresAt }: Question): boolean => answer === undefined && Date.now() < Date.parse(expiresAt);
const inTurn = <T>(work: () => T): T => exclusively(`${folder()}.lock`, work);

export function readQuestion(id: string): Question | undefined {
  return /^[\da-f]{8}$/.test(id) ? readNote<Question>(fileOf(id)) : undefined;
}

export function postQuestion(record: BreakerRecord, incident: Incident, seconds: number): Question {
  removeExpired(folder());
  const id = crypto.randomUUID().slice(0, 8);
  const expiresAt = new Date(Date.now() + seconds * 1000).toISOString();
  const { name, project } = record;
  const question: Question = { version: 1, id, breaker: record.id, name, project, incident, expiresAt };
  writeNote(fileOf(id), question);
  return question;
}

/** The questions that wait for an answer, the most urgent first. */
export function listQuestions(): Question[] {
  return namesIn(folder())
    .flatMap((name) => readQuestion(name.replace(/\.json$/, "")) ?? [])
    .filter(isOpen)
    .sort((a, b) => a.expiresAt.localeCompare(b.expiresAt));
}

/** The first answer wins: a later one, or one after the time is up, fails with the code `question_closed`. */
export function answerQuestion(id: string, { action, text }: Answer): Question {
  if (!ACTIONS.includes(action)) {
    throw new DeeploopError("bad_answer", `Expected one of ${ACTIONS.join(", ")}, but got "${action}".`);
  }
  if (text !== undefined && (typeof text !== "string" || text.length > LONGEST_PROMPT)) {
    throw new DeeploopError("bad_answer", `A correction is text of at most ${LONGEST_PROMPT} characters.`);
  }
  return inTurn(() => {
    const question = readQuestion(id);
    if (!question)
      throw new DeeploopError("no_question", `There is no question ${id}. See \`deeploop breaker status\`.`);
    if (!isOpen(question)) {
      const why = question.answer ? `was already answered: ${question.answer.action}` : "closed with no answer";
      throw new DeeploopError("question_closed", `Question ${id} ${why}.`);
    }
    if (action === "allow") allowTool({ tool: question.incident.alarm.tool, project: question.project });
    const answered = { ...question, answer: { action, text: text?.trim() || undefined } };
    writeNote(fileOf(id), answered);
    return answered;
  });
}

/** Takes no more answers, and gives the one that came in time, if any. */
export function closeQuestion(id: string): Answer | undefined {
  return inTurn(() => {
    const question = readQuestion(id);
    if (question && question.answer === undefined) writeNote(fileOf(id), { ...question, answer: null });
    return question?.answer ?? undefined;
  });
}

/** Waits until the question is answered or its time is up. */
export async function awaitAnswer(id: string): Promise<Answer | undefined> {
  await poll(() => {
    const question = readQuestion(id);
    return question && isOpen(question) ? undefined : true;
  });
  return closeQuestion(id);
}
