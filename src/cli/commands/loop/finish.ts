import { describeOutcome } from "../../../loop/describe.ts";
import { unwrap } from "../../../loop/perform.ts";
import { statusOf } from "../../../loop/status.ts";
import { renderSummary } from "../../../loop/summary.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";
import { stillMeasuring, waitFor } from "./waiting.ts";

export async function run(invocation: Invocation<Selection & { prune?: boolean }>): Promise<Output> {
  const run = await selected(invocation, "running", "paused");
  const outcome = await waitFor(run, { kind: "finish", prune: invocation.options.prune }, invocation);
  if (!outcome) return stillMeasuring(run);
  const { pruned } = unwrap(outcome);
  const status = statusOf(run);
  const text = [describeOutcome(outcome), renderSummary(run)].filter(Boolean).join("\n\n");
  return { json: { ...status, ...status.final, pruned }, text };
}
