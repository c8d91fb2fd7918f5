import { describeOutcome } from "../../../loop/describe.ts";
import { previewMerge } from "../../../loop/merge-preview.ts";
import { unwrap } from "../../../loop/perform.ts";
import { statusOf } from "../../../loop/status.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";
import { stillMeasuring, waitFor } from "./waiting.ts";

type Merge = Invocation<Selection & { squash?: boolean }>;

export async function consent(invocation: Merge): Promise<ConsentRequest> {
  const run = await selected(invocation, "finished");
  const squash = invocation.options.squash ?? false;
  const { anchor, prompt } = await previewMerge(run, squash);
  return { action: "merge", subject: [anchor, run.mirror, squash].join("\0"), prompt };
}

export async function run(invocation: Merge): Promise<Output> {
  const run = await selected(invocation, "finished");
  const [anchor = ""] = invocation.consented?.subject.split("\0") ?? [];
  const outcome = await waitFor(run, { kind: "merge", anchor, squash: invocation.options.squash ?? false }, invocation);
  if (!outcome) return stillMeasuring(run);
  const merged = unwrap(outcome);
  return {
    json: { ...statusOf(run), ...merged },
    text: `${describeOutcome(outcome)}\nThe branch ${run.branch} and the records in ${run.dir} stay until \`deeploop drop --tag ${run.tag}\`.`,
  };
}
