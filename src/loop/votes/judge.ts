import { castVote } from "../../evals/ballot.ts";
import type { UserSpec, VotedSpec } from "../../evals/modes.ts";
import type { Failed } from "../../evals/types.ts";
import { createJudge } from "../../judge/judge.ts";
import type { Request, Sample, Side } from "../../verdict/types.ts";
import type { Step } from "../bench.ts";
import { addUsage } from "../control.ts";
import { Breakdown, type Pair } from "../pair.ts";

type Judged = Exclude<VotedSpec, UserSpec>;

/** One vote on fresh outputs of both sides, as each side's share of it. Equal outputs tie, at no cost. */
export async function judgePair(pair: Pair, step: Step, spec: Judged, request: Request): Promise<Sample[]> {
  const began = performance.now();
  const observed = await pair.observe(step, request);
  const exhibitOf = (side: Side): string => observed[request.sides.indexOf(side)]?.exhibit ?? "";
  const exhibits = { anchor: exhibitOf("anchor"), candidate: exhibitOf("candidate") };
  const share = exhibits.anchor === exhibits.candidate ? 0.5 : await vote(pair, step, spec, exhibits, request);
  const seconds = (performance.now() - began) / 1000 / request.sides.length;
  return request.sides.map((side) => ({ value: side === "candidate" ? share : 1 - share, seconds }));
}

/** The candidate's share. The judge is asked from here, never from a worker, and its failure is a `Breakdown`. */
export async function vote(
  pair: Pair,
  step: Step,
  spec: Judged,
  exhibits: Record<Side, string>,
  request: Request,
): Promise<number> {
  const { engine, evidence } = pair;
  engine.progress(`${pair.nameOf(step)}: asking the judge`);
  const cast = await castVote(createJudge(spec.judge), spec.rubric, exhibits, engine.signal);
  const { calls, inputTokens, outputTokens } = cast.usage;
  const tokens = inputTokens + outputTokens;
  addUsage(engine.run, { tokens });
  const { extras } = evidence.details;
  Object.assign(extras, {
    judge_calls: (extras.judge_calls ?? 0) + calls,
    judge_tokens: (extras.judge_tokens ?? 0) + tokens,
  });
  engine.signal?.throwIfAborted();
  if (cast.ok) {
    evidence.write(`${pair.nameOf(step)}, vote with seed ${request.seed}: ${cast.share}`, cast.reasons.join("\n"));
    return cast.share;
  }
  const failure: Failed = {
    ok: false,
    code: "judge",
    reason: `got no vote: the judge ${cast.reason}`,
    seconds: 0,
    output: "",
    slept: false,
  };
  throw new Breakdown(pair.nameOf(step), step, "anchor", request, failure);
}
