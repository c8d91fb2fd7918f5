import { DeeploopError } from "../../../base/errors.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import { answerQuestion, listQuestions, readQuestion } from "../../../supervise/questions.ts";
import { ACTIONS, type Action, type Question } from "../../../supervise/types.ts";
import type { Invocation, Output } from "../../command.ts";
import { atTerminal, chooseAnswer } from "./choose.ts";
import { insideClaude } from "./options.ts";

type Use = Invocation<{ id?: string }>;

function questionOf({ options: { id } }: Use): Question {
  const found = id === undefined ? listQuestions() : [readQuestion(id) ?? []].flat();
  if (found.length > 1) {
    const choices = found.map((question) => `\n  ${question.id}  ${question.name}`).join("");
    throw new DeeploopError("ambiguous", `Several questions wait. Name one with --id:${choices}`);
  }
  if (found[0]) return found[0];
  throw new DeeploopError("no_question", id === undefined ? "No question is waiting." : `There is no question ${id}.`);
}

export async function consent(use: Use): Promise<ConsentRequest | undefined> {
  const { id, name } = questionOf(use);
  return insideClaude(use, "breaker answer", `Answer question ${id}, from ${name}: ${use.args.join(" ")}`);
}

export async function run(use: Use): Promise<Output> {
  const [action, text] = use.args as [Action?, string?];
  if (!action && !atTerminal()) throw new DeeploopError("usage", `Give an action: ${ACTIONS.join(", ")}.`);
  if (text !== undefined && action !== "prompt") throw new DeeploopError("usage", "Only prompt takes a correction.");
  const question = questionOf(use);
  const answer = action ? { action, text } : await chooseAnswer(question);
  if (!answer) throw new DeeploopError("cancelled", "Cancelled. The question still waits.");
  return { json: answerQuestion(question.id, answer), text: `Answered ${question.name}: ${answer.action}.` };
}
