import { DeeploopError } from "../base/errors.ts";
import { checkCandidate } from "./guards.ts";
import type { Pair } from "./pair.ts";

/** Something about the plan that Claude should mend or the user should know. */
export interface AuditFinding {
  code: string;
  message: string;
}

/** Checks a plan before its baseline; both sides of `pair` hold that commit. Throws if the run may not start. */
export async function audit(pair: Pair): Promise<AuditFinding[]> {
  const failed = await checkCandidate(pair);
  if (failed) throw new DeeploopError("baseline", `${failed.reason}\n${failed.output ?? ""}`.trim());
  return [];
}
