import { DeeploopError } from "../../../base/errors.ts";
import { holderOf } from "../../../loop/perform.ts";
import { answerCheckpoint } from "../../../loop/votes/answer.ts";
import { describeResults } from "../../../loop/votes/wording.ts";
import { CHOICES, pendingCheckpoint } from "../../../store/checkpoint.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "../loop/selection.ts";

export async function run(invocation: Invocation<Selection & { note?: string }>): Promise<Output> {
  const [written] = invocation.args;
  const choice = CHOICES.find((each) => each.toLowerCase() === written?.toLowerCase());
  if (written !== undefined && !choice)
    throw new DeeploopError("usage", `Expected "A", "B" or "same", but got "${written}".`);
  const run = await selected(invocation, "running", "paused");
  const command = `deeploop answer --tag ${run.tag}`;
  if (invocation.claudeSession) {
    throw new DeeploopError(
      "no_consent",
      `Only the user answers a checkpoint: when asked here, or with \`${command}\` in their own terminal.`,
    );
  }
  const checkpoint = pendingCheckpoint(run);
  if (!checkpoint) throw new DeeploopError("no_question", `No question of "${run.tag}" is waiting for an answer.`);
  if (!choice) {
    const text = `${describeResults(run, checkpoint, 8000)}\n\n${checkpoint.question}\nRun \`${command} A\`, or B, or same.`;
    return { json: { tag: run.tag, ...checkpoint }, text };
  }
  const waiting = holderOf(run) !== undefined;
  answerCheckpoint(run, checkpoint.id, { choice, note: invocation.options.note });
  const next = waiting
    ? ""
    : " The edit gets its verdict when it is tried again: tell Claude to go on, or run `deeploop try`.";
  return { json: { tag: run.tag, id: checkpoint.id, choice }, text: `Recorded.${next}` };
}
