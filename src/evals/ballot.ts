import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { render } from "../base/render.ts";
import { type Answer, addUsage, type Judge, type NoAnswer, type Usage } from "../judge/judge.ts";
import type { Side } from "../verdict/types.ts";

/** Seconds to wait before each further try. A missing key or program is not tried again. */
const RETRIES: Record<NoAnswer["code"], number[]> = {
  rate_limit: [2, 10],
  outage: [2, 10],
  malformed: [0],
  timeout: [0],
  unavailable: [],
};

const replySchema = z.object({ reason: z.string(), better: z.enum(["A", "B", "tie"]) });

export interface Vote {
  ok: true;
  /** The candidate's share of the vote, from 0 to 1. */
  share: number;
  reasons: string[];
  usage: Usage;
}

/**
 * One vote: the judge compares the two exhibits blind, once in each order, so that a liking for a position cancels
 * (Zheng et al., "Judging LLM-as-a-Judge", 2023). It is told nothing but the rubric and the exhibits.
 */
export async function castVote(
  judge: Judge,
  rubric: string,
  exhibits: Record<Side, string>,
  signal?: AbortSignal,
): Promise<Vote | NoAnswer> {
  const { anchor, candidate } = exhibits;
  const [first, second] = await Promise.all([
    compare(judge, rubric, candidate, anchor, signal),
    compare(judge, rubric, anchor, candidate, signal),
  ]);
  const usage = addUsage(first.usage, second.usage);
  if (!first.ok) return { ...first, usage };
  if (!second.ok) return { ...second, usage };
  const shareOfA = { A: 1, tie: 0.5, B: 0 };
  return {
    ok: true,
    share: (shareOfA[first.value.better] + 1 - shareOfA[second.value.better]) / 2,
    reasons: [`With the candidate as A: ${first.value.reason}`, `With the candidate as B: ${second.value.reason}`],
    usage,
  };
}

async function compare(
  judge: Judge,
  rubric: string,
  a: string,
  b: string,
  signal?: AbortSignal,
): Promise<Answer<z.output<typeof replySchema>>> {
  // The mark is new each time, so no exhibit can forge the line that ends it.
  const mark = randomUUID();
  const instructions = render("judge-instructions.md.hbs", { rubric, mark });
  const question = { instructions, prompt: render("judge-pair.md.hbs", { a, b, mark }), schema: replySchema, signal };
  let answer = await judge.ask(question);
  for (let tries = 0; !answer.ok && !signal?.aborted; tries++) {
    const wait = RETRIES[answer.code][tries];
    if (wait === undefined) break;
    await sleep(wait * 1000);
    const next = await judge.ask(question);
    answer = { ...next, usage: addUsage(answer.usage, next.usage) };
  }
  return answer;
}
