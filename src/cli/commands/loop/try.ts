import { DeeploopError } from "../../../base/errors.ts";
import { describeTried } from "../../../loop/describe.ts";
import { claimOutcome, unwrap } from "../../../loop/perform.ts";
import { readStanding } from "../../../store/standing.ts";
import type { Invocation, Output } from "../../command.ts";
import { type Selection, selected } from "./selection.ts";
import { stillMeasuring, waitFor } from "./waiting.ts";
import { whatFollows } from "./what-follows.ts";

export async function run(invocation: Invocation<Selection & { simplify?: boolean }>): Promise<Output> {
  const [hypothesis = ""] = invocation.args;
  if (hypothesis.trim() === "")
    throw new DeeploopError("usage", "The hypothesis is empty. Say what the change should do.");
  const run = await selected(invocation, "running");
  const untold = claimOutcome(run);
  const outcome = await waitFor(run, { kind: "try", hypothesis, simplify: invocation.options.simplify }, invocation);
  if (!outcome) return stillMeasuring(run);
  // Asking again after "measuring" gets that experiment's verdict.
  const earlier = untold?.kind === "try" ? untold.result : undefined;
  const nothingNew = outcome.error?.code === "no_edit" || outcome.error?.code === "not_running";
  const tried = earlier && nothingNew ? earlier : unwrap(outcome);
  const { state } = readStanding(run);
  const verdicts = [...new Set([earlier ?? tried, tried])].map(describeTried);
  const follows = invocation.options.json ? "" : await whatFollows(run, state, invocation);
  return { json: { ...tried, tag: run.tag, state: state.state }, text: [...verdicts, follows].join("\n\n") };
}
