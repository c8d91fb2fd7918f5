import { DeeploopError } from "../../../base/errors.ts";
import { approve } from "../../../plan/approval.ts";
import { planConsent } from "../../../plan/describe.ts";
import type { LoadedPlan } from "../../../plan/load.ts";
import type { Invocation } from "../../command.ts";

/** Records the approval that the user has just given, provided that the plan is still the one they were shown. */
export function grantPlan({ consented }: Invocation, loaded: LoadedPlan, repository: string): void {
  const needed = planConsent(consented?.action ?? "", loaded, repository);
  if (!needed) return;
  if (needed.subject !== consented?.subject) {
    throw new DeeploopError("no_consent", "The plan changed while it was being approved. Run the command again.");
  }
  approve({ repository, hash: loaded.hash });
}
