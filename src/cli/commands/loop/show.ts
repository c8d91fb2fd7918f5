import { formatDuration, formatValue, oneLine, plural } from "../../../base/format.ts";
import { showExperiment } from "../../../loop/show.ts";
import { describeRow } from "../../../loop/wording.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";

export async function run(invocation: Invocation<Selection>): Promise<Output> {
  const shown = await showExperiment(await selected(invocation), Number(invocation.args[0]));
  const { guards = [], extras = {} } = shown.details ?? {};
  const lines = [
    describeRow(shown),
    shown.hypothesis && `Hypothesis: ${oneLine(shown.hypothesis, 4000)}`,
    `Reason: ${shown.reason}`,
    ...guards.map(
      ({ name, passed, value }) =>
        `Guard ${name}: ${passed ? "passed" : "failed"}${value === null ? "" : `, ${formatValue(value)}`}`,
    ),
    ...Object.entries(extras).map(([name, value]) => `Also measured: ${name} ${formatValue(value)}`),
    `Commit ${shown.commit}: ${plural(shown.samples ?? 0, "measurement")} in ${formatDuration(shown.seconds ?? 0)}`,
    `Log: ${shown.log}`,
    `\n${shown.diff}`,
  ];
  return { json: shown, text: lines.filter(Boolean).join("\n") };
}
