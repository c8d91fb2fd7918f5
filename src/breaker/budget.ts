import { DeeploopError } from "../base/errors.ts";
import { formatValue } from "../base/format.ts";
import type { Budget, Finding, Usage } from "./types.ts";

const KINDS = ["steps", "tokens", "cost", "seconds"] as const;

export function validateBudget(budget: Budget): void {
  for (const [kind, limit] of Object.entries(budget)) {
    if (!KINDS.some((known) => known === kind)) {
      throw new DeeploopError("bad_budget", `Unknown budget "${kind}". The budgets are ${KINDS.join(", ")}.`);
    }
    if (limit !== undefined && !(typeof limit === "number" && limit > 0)) {
      throw new DeeploopError("bad_budget", `Expected the ${kind} budget to be a number above 0, but got ${limit}.`);
    }
  }
}

/** A budget alarms when it is used up, and again each time as much more has been spent. */
export function findOverrun(budget: Budget, before: Usage, after: Usage): Finding | undefined {
  for (const kind of KINDS) {
    const limit = budget[kind];
    if (limit === undefined || Math.floor(after[kind] / limit) <= Math.floor(before[kind] / limit)) continue;
    const message = `The budget for ${kind} is used up: ${formatValue(after[kind])} of ${formatValue(limit)}.`;
    return { pattern: "budget", steps: [after.steps - 1], message };
  }
  return undefined;
}
