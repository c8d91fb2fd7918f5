import { exec } from "../../../loop/exec.ts";
import { describeFailure } from "../../../shell/command.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

export async function run(invocation: Invocation<Selection>): Promise<Output> {
  const { args, cwd } = invocation;
  const onWait = (ahead: string): void =>
    void process.stderr.write(`Waiting for ${ahead} to finish a timed measurement\n`);
  const result = await exec(await selected(invocation, "running"), args, { cwd, onWait });
  const failure = describeFailure(result);
  return {
    json: { exit_code: result.exitCode, timed_out: result.timedOut, output: result.output },
    text: failure ? `${result.output.trimEnd()}\n[The command ${failure}.]` : result.output,
    exitCode: failure ? 1 : 0,
  };
}
