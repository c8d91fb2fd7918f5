import { plural } from "../../../base/format.ts";
import { findRepository } from "../../../git/repository.ts";
import { revoke } from "../../../plan/approval.ts";
import type { Output } from "../../command.ts";
import { type Approval, approvable } from "./approvable.ts";

export async function run(invocation: Approval): Promise<Output> {
  const { plan, goal, tag, session } = invocation.options;
  const subject = (plan ?? goal ?? tag ?? session) === undefined ? undefined : (await approvable(invocation)).subject;
  const revoked = revoke(subject?.repository ?? (await findRepository(invocation.cwd)).root, subject?.hash);
  return { json: { revoked }, text: `Withdrew ${plural(revoked, "approval")}.` };
}
