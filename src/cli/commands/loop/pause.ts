import { pauseRun } from "../../../loop/control.ts";
import { assertState } from "../../../loop/select.ts";
import { statusOf } from "../../../loop/status.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

export async function run(invocation: Invocation<Selection>): Promise<Output> {
  const run = await selected(invocation, "running");
  assertState(pauseRun(run), "running", "paused");
  return { json: statusOf(run), text: `"${run.tag}" is paused. \`deeploop resume\` carries it on.` };
}
