import type { Status } from "../store/row.ts";
import type { Estimate, Verdict } from "../verdict/types.ts";
import { lastLines } from "./evidence.ts";
import { Breakdown, type Pair } from "./pair.ts";

/** What became of a candidate. */
export interface Finding {
  status: Status;
  code: string;
  reason: string;
  estimate?: Estimate | Verdict;
  /** The end of the output of the command that failed. */
  output?: string;
}

export function environmentFault(breakdown: Breakdown, how = "on the anchor too"): Finding {
  const output = lastLines(breakdown.failure.output);
  const cause = output ? ` Its last line: ${output.split("\n").at(-1)}` : "";
  const reason = `${breakdown.message} ${how}, so the change is not to blame.${cause}`;
  return { status: "crash", code: "environment", reason, output };
}

/** Whose fault a failed command is. A failure that the anchor shows too is the environment's. */
export async function blame(pair: Pair, breakdown: Breakdown): Promise<Finding> {
  const { step, side, request, failure } = breakdown;
  if (failure.code === "judge") return { status: "crash", code: "environment", reason: `${breakdown.message}.` };
  if (side === "anchor") return environmentFault(breakdown, "on the anchor");
  // In the other checkout the anchor is already built, which would show nothing.
  const swapped = step === "build" ? !request.swapped : request.swapped;
  const control = await pair.attempt(step, "anchor", { ...request, swapped });
  if (control instanceof Breakdown) return environmentFault(control);
  const guard = typeof step === "number";
  const code = guard ? "guard" : failure.code === "failed" ? "metric" : failure.code;
  return {
    status: guard ? "rejected" : "crash",
    code,
    reason: `${breakdown.message}.`,
    // The held-out figures stay unseen until the finish.
    output: step === "holdout" ? undefined : lastLines(failure.output),
  };
}

/** The result of `work`, or the finding for a command that failed in it. */
export async function orBlame<T>(pair: Pair, work: () => Promise<T>): Promise<T | Finding> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Breakdown) return blame(pair, error);
    throw error;
  }
}
