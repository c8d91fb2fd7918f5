import type { Run } from "../../../store/run.ts";
import type { State } from "../../../store/state.ts";
import type { Invocation } from "../../command.ts";

/** After a verdict or a resume: the summary of a run that has ended, why it paused, or for the model its brief. */
export async function whatFollows(run: Run, state: State, { claudeSession }: Invocation): Promise<string> {
  if (state.state === "finished") return (await import("../../../loop/summary.ts")).renderSummary(run);
  if (state.state !== "running") return `The run is ${state.state}. ${state.reason} \`deeploop resume\` carries it on.`;
  return claudeSession ? (await import("../../../loop/brief.ts")).renderBrief(run) : "";
}
