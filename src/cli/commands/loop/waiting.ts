import type { Job, Outcome } from "../../../loop/job.ts";
import { perform } from "../../../loop/perform.ts";
import type { Run } from "../../../store/run.ts";
import type { Invocation, Output } from "../../command.ts";

/** Claude Code's Bash tool allows two minutes, unless this variable says otherwise. */
const BASH_LIMIT_MS = Number(process.env.BASH_DEFAULT_TIMEOUT_MS) || 120_000;
const PLAIN_PROGRESS_MS = 30_000;

/** Performs a job with its progress on stderr. In Claude Code it gives up waiting, with undefined, before Bash would. */
export async function waitFor<J extends Job>(
  run: Run,
  job: J,
  { claudeSession }: Invocation,
): Promise<Outcome<J["kind"]> | undefined> {
  const live = process.stderr.isTTY;
  const shown = new Set<string>();
  let shownAt = performance.now();
  const onProgress = (text: string): void => {
    if (live) process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
    else if ((text.startsWith("Waiting") && !shown.has(text)) || performance.now() - shownAt >= PLAIN_PROGRESS_MS) {
      process.stderr.write(`${text}\n`);
      shown.add(text);
      shownAt = performance.now();
    }
  };
  try {
    return await perform(run, job, { onProgress, seconds: claudeSession ? (BASH_LIMIT_MS * 0.8) / 1000 : undefined });
  } finally {
    if (live) process.stderr.write("\r\x1b[K");
  }
}

export function stillMeasuring({ tag, worktree }: Run): Output {
  const text =
    "Still measuring. End your turn now, with no more edits: the result will be given to you when it is ready.";
  return { json: { status: "measuring", tag, worktree, reason: text }, text };
}
