import { DeeploopError } from "../../base/errors.ts";
import { type Reply, recordReply } from "../../store/checkpoint.ts";
import type { Run } from "../../store/run.ts";
import { readStanding } from "../../store/standing.ts";
import { resumeRun } from "../resume.ts";

/** Records the user's own answer to a checkpoint, and lifts a pause that waited for it. */
export function answerCheckpoint(run: Run, id: string, reply: Reply): void {
  if (!recordReply(run, id, reply)) {
    throw new DeeploopError("no_question", "That question is no longer waiting: it was answered, or overtaken.");
  }
  const { state } = readStanding(run);
  if (state.state === "paused" && state.code === "checkpoint") resumeRun(run);
}
