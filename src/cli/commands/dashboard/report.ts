import { resolve } from "node:path";
import { readAccount } from "../../../loop/account.ts";
import { writeReport } from "../../../report/write.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "../loop/selection.ts";

export async function run(invocation: Invocation<Selection & { out?: string }>): Promise<Output> {
  const run = await selected(invocation, "finished");
  const { out } = invocation.options;
  const files = await writeReport(readAccount(run), out === undefined ? run.dir : resolve(invocation.cwd, out));
  const text = `To read or share:    ${files.html}\nFor a pull request:  ${files.markdown}\nIts chart:           ${files.chart}`;
  return { json: files, text };
}
