import { describeTried } from "../../../loop/describe.ts";
import { unwrap } from "../../../loop/perform.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";
import { stillMeasuring, waitFor } from "./waiting.ts";

export async function run(invocation: Invocation<Selection>): Promise<Output> {
  const run = await selected(invocation);
  const outcome = await waitFor(run, { kind: "revert", experiment: Number(invocation.args[0]) }, invocation);
  if (!outcome) return stillMeasuring(run);
  const reverted = unwrap(outcome);
  return { json: reverted, text: describeTried(reverted) };
}
