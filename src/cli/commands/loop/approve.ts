import { DeeploopError } from "../../../base/errors.ts";
import { approve, denial } from "../../../plan/approval.ts";
import { readRunPlan, writeRunPlan } from "../../../plan/run-plan.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import { readStanding } from "../../../store/standing.ts";
import type { Output } from "../../command.ts";
import { type Approvable, type Approval, approvable } from "./approvable.ts";

function requestFor({ subject, prompt, amendment }: Approvable): ConsentRequest | undefined {
  const inForce = !amendment || readRunPlan(amendment.run).hash === subject.hash;
  if (inForce && denial(subject) === undefined) return undefined;
  return { action: "approve", subject: [subject.repository, subject.hash, amendment?.run.tag].join("\0"), prompt };
}

export async function consent(invocation: Approval): Promise<ConsentRequest | undefined> {
  return requestFor(await approvable(invocation));
}

export async function run(invocation: Approval): Promise<Output> {
  const found = await approvable(invocation);
  const { subject, amendment } = found;
  if (requestFor(found)?.subject !== invocation.consented?.subject) {
    throw new DeeploopError("no_consent", "The file changed while it was being approved. Run the command again.");
  }
  approve(subject);
  const sameMethod = amendment && readStanding(amendment.run).digest?.baseline.patch === amendment.loaded.method;
  if (amendment) writeRunPlan(amendment.run, amendment.loaded);
  const next = ` The run goes on with it, ${sameMethod ? "on the same baseline" : "after a new baseline, since it measures differently"}.`;
  return { json: { approved: true, ...subject, tag: amendment?.run.tag }, text: `Approved.${amendment ? next : ""}` };
}
