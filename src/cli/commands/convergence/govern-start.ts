import { resolve } from "node:path";
import { DeeploopError } from "../../../base/errors.ts";
import { formatValue } from "../../../base/format.ts";
import { findRepository } from "../../../git/repository.ts";
import { type Goal, loadGoal } from "../../../govern/goal.ts";
import { startTask, type TurnResult } from "../../../govern/turn.ts";
import { approve, denial } from "../../../plan/approval.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import { ignoreRecords } from "../../../store/run.ts";
import { sessionId } from "../../../store/sessions.ts";
import type { Invocation, Output } from "../../command.ts";

type Start = Invocation<{ goal: string; session?: string }>;

function requestFor({ subject, prompt }: Goal): ConsentRequest {
  return { action: "govern start", subject: `${subject.repository}\0${subject.hash}`, prompt };
}

export async function consent({ options, cwd }: Start): Promise<ConsentRequest | undefined> {
  const goal = loadGoal(resolve(cwd, options.goal), (await findRepository(cwd)).root);
  return denial(goal.subject) ? requestFor(goal) : undefined;
}

export async function run({ options, cwd, claudeSession, consented }: Start): Promise<Output> {
  const repository = await findRepository(cwd);
  const goal = loadGoal(resolve(cwd, options.goal), repository.root);
  if (consented && consented.subject !== requestFor(goal).subject) {
    throw new DeeploopError("not_approved", `${goal.file} changed while you were being asked. Run the command again.`);
  }
  if (consented) approve(goal.subject);
  ignoreRecords(repository);

  const session = sessionId(options.session ?? claudeSession);
  if (session === undefined) {
    const text =
      `${goal.file} is approved, but nothing is armed: a governed task belongs to one Claude Code session.\n` +
      "Have Claude run this command, which now needs no prompt, or add --session ID.";
    return { json: { state: "approved", session_id: null, goal_file: goal.file }, text };
  }
  const result = await startTask(goal, session);
  return { json: result.task, text: describe(result) };
}

function describe({ task, output }: TurnResult): string {
  const { id, metric, target, max_turns, best, reason } = task;
  const rule = `until ${metric} reaches ${formatValue(target)} or stops getting closer, for at most ${max_turns} turns`;
  const lines = [`Governing task ${id} ${rule}. ${reason}`];
  if (task.turns[0]?.value === null) {
    lines.push("That is no number. If the goal file is at fault, mend it and run this command again.");
  } else if (!best)
    lines.push("If failures were expected, the goal file reads the wrong thing: mend it and start again.");
  lines.push("Make a change and end your turn; deeploop then runs the verifier and says whether to go on.");
  if (output) lines.push("", "The verifier's output ends:", output);
  return lines.join("\n");
}
