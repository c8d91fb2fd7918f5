import { isDeepStrictEqual } from "node:util";
import { askUserInput, describeResults, LABELS } from "../loop/votes/wording.ts";
import { CHOICES, type Checkpoint, pendingCheckpoint, readPosted } from "../store/checkpoint.ts";
import type { Run } from "../store/run.ts";
import { attachmentOf } from "./attachment.ts";
import type { HookInput, HookReply } from "./hook.ts";

/** Claude Code shows at most 10,000 characters of a hook's message. */
const ROOM = 4000;

/** The checkpoint that waits, if this call is a question to the user in the session that drives its run. */
export function checkpointFor({ tool_name, session_id }: HookInput): { run: Run; checkpoint: Checkpoint } | undefined {
  const run = tool_name === "AskUserQuestion" ? attachmentOf(session_id)?.run : undefined;
  const checkpoint = run && pendingCheckpoint(run);
  return checkpoint && { run, checkpoint };
}

const isVerbatim = (input: HookInput, checkpoint: Checkpoint): boolean =>
  isDeepStrictEqual(input.tool_input?.questions, askUserInput(checkpoint).questions);

/** The hook shows the results, and the wording is fixed, so that the model can neither slant the question nor answer it. */
export function showCheckpoint(input: HookInput): HookReply | undefined {
  const { run, checkpoint } = checkpointFor(input) ?? {};
  if (!run || !checkpoint) return undefined;
  if (isVerbatim(input, checkpoint) && Object.keys(input.tool_input ?? {}).length === 1) {
    return { notice: `\n${describeResults(run, checkpoint, ROOM)}` };
  }
  const reason = `A checkpoint is waiting. Ask with exactly this input: ${JSON.stringify(askUserInput(checkpoint))}`;
  return { permission: { decision: "deny", reason } };
}

export async function recordCheckpoint(input: HookInput): Promise<HookReply | undefined> {
  const { run, checkpoint } = checkpointFor(input) ?? {};
  if (!run || !checkpoint || !isVerbatim(input, checkpoint)) return undefined;
  const { answers } = (input.tool_response ?? {}) as { answers?: Record<string, unknown> };
  const given = answers?.[askUserInput(checkpoint).questions[0].question];
  const choice = CHOICES.find((each) =>
    [each, LABELS[each]].some((word) => word.toLowerCase() === String(given).trim().toLowerCase()),
  );
  if (!choice)
    return {
      context: "That answer is none of the three choices, so it was not recorded. Reply to it, then ask again.",
    };
  const { answerCheckpoint } = await import("../loop/votes/answer.ts");
  answerCheckpoint(run, checkpoint.id, { choice });
  const hypothesis = readPosted(run, checkpoint.id)?.hypothesis ?? "your hypothesis";
  return { context: `deeploop recorded the answer. Edit nothing, and end your turn with these words: ${hypothesis}` };
}
