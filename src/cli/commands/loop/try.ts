import { DeeploopError } from "../../../base/errors.ts";
import { describeOutcome, describeTried } from "../../../loop/describe.ts";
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
  const earlier = untold?.kind === "try" ? untold.result : undefined;
  // Asking again after "measuring" gets that experiment's verdict.
  const again = earlier && (outcome?.error?.code === "no_edit" || outcome?.error?.code === "not_running");
  const news = untold && !again ? describeOutcome(untold) : "";
  const withNews = (...texts: string[]): string => [news, ...texts].filter(Boolean).join("\n\n");
  if (!outcome) return { ...stillMeasuring(run), text: withNews(stillMeasuring(run).text) };
  if (outcome.error && !again) throw new DeeploopError(outcome.error.code, withNews(outcome.error.message));
  const tried = again ? earlier : unwrap(outcome);
  const { state } = readStanding(run);
  const follows = invocation.options.json ? "" : await whatFollows(run, state, invocation);
  return { json: { ...tried, tag: run.tag, state: state.state }, text: withNews(describeTried(tried), follows) };
}
