import { DeeploopError } from "../base/errors.ts";
import { oneLine } from "../base/format.ts";
import { renderBrief } from "../loop/brief.ts";
import { setWaiting } from "../loop/control.ts";
import { describeTried } from "../loop/describe.ts";
import { experiment } from "../loop/experiment.ts";
import { prepareLane } from "../loop/prepare-lane.ts";
import { describeRow } from "../loop/wording.ts";
import type { Agent, Reply } from "./agent.ts";
import { waitOut } from "./backoff.ts";
import type { Crew, Seat } from "./crew.ts";

const IDLE_TURNS_TO_RETIRE = 4;

/** Why a lane stopped before it was told to. */
export type Retirement = { code: "exhausted" } | { code: "idle" | "agent"; reason: string };

/** What a turn came to, as its agent will hear it. `idle` if it added nothing to the run. */
interface Result {
  feedback: string;
  idle: boolean;
}

/** Gives an agent turn after turn in one lane, and measures what each brings, until the crew halts. */
export async function workLane(crew: Crew, seat: Seat, agent: Agent): Promise<Retirement | undefined> {
  const { run } = crew.engine;
  let [feedback, idle, refusals] = ["", 0, 0];
  for (;;) {
    occupy(seat, "waiting");
    const outcome = await crew.admit(async () => {
      const reply = await think(crew, seat, agent, feedback);
      if (refusals > 0 && reply.kind !== "limited") setWaiting(run, null);
      return reply.kind === "done" ? { kind: reply.kind, ...(await measure(crew, seat, reply.hypothesis)) } : reply;
    });
    seat.trying = undefined;
    if (outcome?.kind === "exhausted") return { code: "exhausted" };
    if (!outcome || crew.halted.aborted) return undefined;

    if (outcome.kind === "limited") {
      setWaiting(run, outcome.reason);
      occupy(seat, "rate-limited");
      await waitOut(outcome, ++refusals, crew.halted, crew.audience.say);
      continue;
    }
    refusals = 0;
    if (outcome.kind === "failed" && outcome.fatal) return { code: "agent", reason: outcome.reason };
    if (outcome.kind === "failed") crew.note(outcome.reason);
    feedback = outcome.kind === "failed" ? outcome.reason : outcome.feedback;
    idle = outcome.kind === "failed" || (outcome.idle && !agent.recorded) ? idle + 1 : 0;
    await crew.review();
    if (idle < IDLE_TURNS_TO_RETIRE) continue;
    const reason = `${idle} turns in a row brought nothing new to measure. The last: ${oneLine(feedback, 500)}`;
    return { code: outcome.kind === "failed" ? "agent" : "idle", reason };
  }
}

export function occupy(seat: Seat, doing: string): void {
  Object.assign(seat, { doing, since: performance.now() });
}

async function think(crew: Crew, seat: Seat, agent: Agent, feedback: string): Promise<Reply> {
  const { engine } = crew;
  const { run } = engine;
  const { lane, number } = seat;
  const saved = await catchUp(crew, seat);
  const others = (): string[] => crew.othersThan(seat);
  const prompt = [
    feedback && `The last turn in this worktree: ${feedback}`,
    saved && `Edits that were never measured have been undone here. \`git show ${saved}\` shows them.`,
    renderBrief(run, { headless: true, worktree: lane.path, others: others() }),
    crew.seats.length > 1 &&
      `You are agent ${number} of ${crew.seats.length}. Once you have chosen an idea, and before you edit, tell the ` +
        'others in a line that begins "Trying: ".',
  ];
  occupy(seat, "thinking");
  return agent.take({
    prompt: prompt.filter(Boolean).join("\n\n"),
    folder: lane.path,
    project: run.root,
    label: `${run.tag}, lane ${number}`,
    env: { DEEPLOOP_TAG: run.tag, DEEPLOOP_LANE: String(number) },
    signal: crew.halted,
    dollars: crew.dollarsLeft(),
    others,
    announce: (idea) => {
      seat.trying = idea;
    },
    spend: (usage) => crew.spend(usage),
    note: (text) => crew.note(text),
  });
}

/** Brings a lane to the anchor. Returns the ref that holds any edits that were left there. */
async function catchUp({ engine }: Crew, seat: Seat): Promise<string | undefined> {
  const { lane } = seat;
  const { anchor } = engine.standing().digest;
  if (seat.clean && lane.note.base === anchor) {
    seat.clean = false;
    return undefined;
  }
  seat.clean = false;
  await lane.open(anchor);
  const saved = await lane.reset(anchor);
  await prepareLane(engine, lane, anchor);
  return saved;
}

/** Saves and undoes what an agent left half made, so that whoever drives the run next does not measure it. */
export async function putAway(crew: Crew, { lane, number, clean }: Seat): Promise<void> {
  if (clean || !lane.whole || lane.note.proposed !== undefined) return;
  const saved = await lane.reset(crew.engine.standing().digest.anchor);
  if (saved) crew.note(`Lane ${number} had edits that were never measured. They are saved as ${saved}.`);
}

/** Runs the experiment for a finished change. Until it has a row the lane remembers it, so a kill loses nothing. */
export async function measure(crew: Crew, seat: Seat, stated: string): Promise<Result> {
  const { lane } = seat;
  const hypothesis = stated || seat.trying || "The agent gave no hypothesis.";
  const from = crew.seats.length > 1 ? `lane ${seat.number}: ` : "";
  const { base } = lane.note;
  lane.remember({ proposed: hypothesis });
  seat.trying = hypothesis;
  occupy(seat, "measuring");
  try {
    const tried = await experiment(crew.engine, lane, { hypothesis });
    const idle = tried.duplicate_of !== undefined;
    const verdict = idle ? `Already tried, as #${tried.experiment}` : describeRow(tried).replace(/\.$/, "");
    crew.audience.say(`${verdict}. ${from}${oneLine(hypothesis, 160)}`);
    seat.clean = tried.status === "keep" || lane.note.base === base;
    return { feedback: describeTried(tried), idle };
  } catch (error) {
    if (!(error instanceof DeeploopError)) throw error;
    const { code, message } = error;
    if (code === "not_running") crew.halt();
    else if (code === "conflict") crew.note(`Not measured: ${oneLine(hypothesis, 160)}. ${message}`);
    else if (code === "no_edit") lane.remember({ proposed: undefined });
    else throw error;
    return { feedback: message, idle: code === "no_edit" };
  }
}
