import { formatList } from "../base/format.ts";
import type { Tried } from "./experiment.ts";
import type { Outcome } from "./job.ts";
import { describeRow } from "./wording.ts";

/** A verdict in full, for the model or a terminal. */
export function describeTried(tried: Tried): string {
  const { duplicate_of, tried_before, saved, ignored, output, status, value } = tried;
  const lines = [
    duplicate_of !== undefined &&
      `This change was already tried against this anchor, as experiment ${duplicate_of}. Its result stands:`,
    describeRow(tried),
    (value !== null || tried.reason.length > 200) && tried.reason.slice(0, 600),
    tried_before && `The same change was experiment ${tried_before.experiment} (${tried_before.status}).`,
    output && `Its output ended:\n${output}`,
    status !== "keep" &&
      status !== "revert" &&
      `It has been undone. \`git show ${tried.commit.slice(0, 12)}\` still shows it.`,
    ignored.length > 0 && `Git ignores these new files, so they were not measured: ${formatList(ignored)}.`,
    saved && `Edits made after the snapshot were not measured. They are saved as ${saved}, and undone in the worktree.`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** What a job came to. The brief or the summary tells the rest. */
export function describeOutcome(outcome: Outcome): string {
  // A checkpoint is a question for the user, not a failure.
  if (outcome.error?.code === "checkpoint") return outcome.error.message;
  if (outcome.error)
    return `deeploop ${outcome.kind === "recover" ? "resume" : outcome.kind} failed: ${outcome.error.message}`;
  switch (outcome.kind) {
    case "try":
    case "revert":
      return describeTried(outcome.result);
    case "start":
    case "recover":
      return outcome.result.findings.map(({ message }) => `Audit: ${message}`).join("\n");
    case "finish":
      return outcome.result.pruned.length > 0
        ? `Pruned as not needed: experiment ${outcome.result.pruned.join(", ")}.`
        : "";
    case "merge": {
      const { commit, rechecked, saved } = outcome.result;
      const check = rechecked ? `\nYour branch had moved, so the merged code was checked again. ${rechecked}.` : "";
      const left = saved ? `\nThe worktree's unmeasured edits were left out, and are saved as ${saved}.` : "";
      return `Merged. Your checkout is now at ${commit.slice(0, 12)}.${check}${left}`;
    }
  }
}
