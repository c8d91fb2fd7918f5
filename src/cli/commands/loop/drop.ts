import { DeeploopError } from "../../../base/errors.ts";
import { describeLoss, dropRun } from "../../../loop/drop.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

export async function consent(invocation: Invocation<Selection>): Promise<ConsentRequest> {
  const run = await selected(invocation);
  return { action: "drop", subject: run.mirror, prompt: `Drop "${run.tag}"? This loses:\n${await describeLoss(run)}` };
}

export async function run(invocation: Invocation<Selection>): Promise<Output> {
  const run = await selected(invocation);
  if (run.mirror !== invocation.consented?.subject)
    throw new DeeploopError("no_consent", "The runs changed. Name one with --tag.");
  const lost = await describeLoss(run);
  await dropRun(run);
  return { json: { tag: run.tag, dropped: true, lost }, text: `Dropped "${run.tag}", and with it:\n${lost}` };
}
