import { steer } from "../../../loop/notes.ts";
import { statusOf } from "../../../loop/status.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

export async function run(invocation: Invocation<Selection>): Promise<Output> {
  const run = await selected(invocation, "running", "paused");
  steer(run, invocation.args[0] ?? "");
  return { json: statusOf(run), text: `Every brief of "${run.tag}" will carry that from now on.` };
}
