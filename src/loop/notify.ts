import { reportError } from "../base/errors.ts";
import { approvedPlan } from "../plan/run-plan.ts";
import { describeFailure, runCommand } from "../shell/command.ts";
import { appendJournal, markdownText } from "../store/journal.ts";
import type { Run } from "../store/run.ts";

const TIMEOUT_SECONDS = 30;

/** Runs the plan's notify command, if it has one. Its failure is written in the journal, and changes nothing else. */
export async function notify(run: Run, event: "finished" | "paused" | "question", message: string): Promise<void> {
  let failure: string | undefined;
  try {
    const command = approvedPlan(run).plan.notify;
    if (!command) return;
    const env = { DEEPLOOP_EVENT: event, DEEPLOOP_TAG: run.tag, DEEPLOOP_MESSAGE: message.replaceAll("\0", "") };
    failure = describeFailure(await runCommand(command, { cwd: run.root, timeout: TIMEOUT_SECONDS, env }));
  } catch (error) {
    failure = `did not run: ${reportError(error).message}`;
  }
  if (failure) appendJournal(run, markdownText(`The notify command ${failure}.`));
}
