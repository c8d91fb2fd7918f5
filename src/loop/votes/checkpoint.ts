import { randomInt } from "node:crypto";
import { DeeploopError } from "../../base/errors.ts";
import type { UserSpec } from "../../evals/modes.ts";
import { git } from "../../git/git.ts";
import { sha256 } from "../../plan/approval.ts";
import { type Posted, postCheckpoint, type Reply, readPosted, readReply } from "../../store/checkpoint.ts";
import { poll } from "../../store/lock.ts";
import type { Step } from "../bench.ts";
import { pauseRun } from "../control.ts";
import type { Engine } from "../engine.ts";
import { notify } from "../notify.ts";
import { freshSeed, type Pair } from "../pair.ts";
import { askUserInput } from "./wording.ts";

/**
 * The user's choice between the pair: 1 for the candidate, -1 for the anchor, 0 for neither. With no answer it throws,
 * which records nothing and leaves the edit in place; the same edit, tried again, finds the answer.
 */
export async function askUser(pair: Pair, step: Step, spec: UserSpec): Promise<{ margin: number; note?: string }> {
  const { engine, commits } = pair;
  const { run } = engine;
  const tree = await git(run.root, ["rev-parse", `${commits.candidate}^{tree}`]);
  const id = sha256(JSON.stringify([commits.anchor, tree, spec])).slice(0, 8);
  let posted = readPosted(run, id);
  if (!posted) {
    const request = { sides: ["anchor" as const, "candidate" as const], swapped: false, seed: freshSeed() };
    const [anchor = "", candidate = ""] = (await pair.observe(step, request)).map(({ exhibit }) => exhibit);
    if (anchor === candidate) return { margin: 0 };
    const order = randomInt(2)
      ? ({ candidate: "A", A: candidate, B: anchor } as const)
      : ({ candidate: "B", A: anchor, B: candidate } as const);
    const hypothesis = engine.standing().state.in_flight?.hypothesis ?? null;
    const { name, question } = spec;
    posted = {
      version: 1,
      id,
      name,
      question,
      ...order,
      hypothesis,
      relayed: false,
      asked_at: new Date().toISOString(),
    };
  }
  const { choice, note } = readReply(run, id) ?? (await awaitReply(engine, posted, spec.wait));
  return { margin: choice === "same" ? 0 : choice === posted.candidate ? 1 : -1, note };
}

async function awaitReply(engine: Engine, posted: Posted, seconds: number): Promise<Reply> {
  const { run, signal } = engine;
  const where = `Answer with \`deeploop answer --tag ${run.tag}\` in a terminal, or on the dashboard.`;
  const { session_id, state: before } = engine.standing().state;
  // Claude can put the question only in a turn of its own, so for a session the runner must not wait.
  const relay = session_id !== null && !posted.relayed;
  postCheckpoint(run, { ...posted, relayed: relay });
  if (!posted.relayed) await notify(run, "question", `${posted.question} ${where}`);
  if (relay) {
    const call = `Call AskUserQuestion with exactly this input, and deeploop shows them both results: ${JSON.stringify(askUserInput(posted))}`;
    throw new DeeploopError("checkpoint", `The user decides this one, so leave your edit as it is. ${call}`);
  }
  if (session_id === null) {
    engine.progress(`Waiting for your choice between two results. ${where}`);
    const settled = (): unknown =>
      readReply(run, posted.id) ?? (signal?.aborted || engine.standing().state.state !== before || undefined);
    await poll(settled, seconds);
    signal?.throwIfAborted();
  }
  const reply = readReply(run, posted.id);
  if (reply) return reply;
  const reason = `It waits for your choice between two results. ${where}`;
  pauseRun(run, "checkpoint", reason);
  throw new DeeploopError("checkpoint", `Nobody answered, so the run is paused, with the edit in place. ${reason}`);
}
