import { formatValue } from "../../../base/format.ts";
import { findRepository } from "../../../git/repository.ts";
import { statusOrFault } from "../../../loop/status.ts";
import { listRuns } from "../../../store/run.ts";
import type { Invocation, Output } from "../../command.ts";

export async function run({ cwd, options }: Invocation): Promise<Output> {
  const runs = listRuns(await findRepository(cwd)).map(statusOrFault);
  if (runs.length === 0 || options.json)
    return { json: runs, text: "No runs here. Start one with /deeploop in Claude Code." };
  const { default: Table } = await import("cli-table3");
  const head = ["Tag", "State", "Experiments", "Metric", "Baseline", "Best"];
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  const figure = (value: number | null): string => (value === null ? "" : formatValue(value));
  for (const run of runs) {
    const figures =
      "fault" in run
        ? ["", "", "", ""]
        : [
            run.experiments,
            run.metric,
            figure(run.final?.baseline ?? run.baseline),
            figure(run.final?.final ?? run.best),
          ];
    table.push([run.tag, run.code ? `${run.state} (${run.code})` : run.state, ...figures]);
  }
  return { json: runs, text: [String(table), ...runs.flatMap((run) => ("fault" in run ? run.reason : []))].join("\n") };
}
