import { AsyncLocalStorage } from "node:async_hooks";
import { type DeeploopError, reportError } from "../base/errors.ts";
import { formatValue } from "../base/format.ts";
import { ensureBaseline } from "../loop/baseline.ts";
import type { Bench } from "../loop/bench.ts";
import { pauseRun } from "../loop/control.ts";
import { Engine } from "../loop/engine.ts";
import { finish } from "../loop/finish.ts";
import { Lane, lanesOf } from "../loop/lane.ts";
import { notify } from "../loop/notify.ts";
import { recover } from "../loop/record.ts";
import { review } from "../loop/review.ts";
import { reachedLimit, type StopReason } from "../loop/stop-rule.ts";
import { progressReporter } from "../loop/work.ts";
import { approvedPlan } from "../plan/run-plan.ts";
import { readRow } from "../store/ledger.ts";
import type { Run } from "../store/run.ts";
import { readStanding, updateState } from "../store/standing.ts";
import type { Errand } from "../workers/fleet.ts";
import type { Agent } from "./agent.ts";
import { type Audience, Crew, type Seat } from "./crew.ts";
import { measure, occupy, putAway, type Retirement, workLane } from "./work-lane.ts";

const WATCH_MS = 250;
const CLOCK_EVERY = 8;
const EXHAUSTED: StopReason = { code: "limit", reason: "There are no more patches to judge." };

export interface Drive {
  agent: Agent;
  lanes: number;
  /** Leaves the run's own worktree alone, since a window may still be editing there. */
  apart: boolean;
  audience: Audience;
  /** Ends all work at once. What was being measured is measured when the run is next driven. */
  signal: AbortSignal;
  /** Where to measure, if not on this machine. */
  bench?(errand: Errand): Bench | undefined;
}

/** Drives a running run until it finishes or is paused. The caller holds its lock, as `holder`. A fault pauses it. */
export async function drive(run: Run, holder: string, options: Drive): Promise<void> {
  const report = progressReporter(run, holder);
  const since = new Date().toISOString();
  updateState(run, () => ({ in_flight: { kind: "drive", hypothesis: null, since } }));
  try {
    while (!options.signal.aborted && readStanding(run).state.state === "running") await shift(run, options, report);
  } catch (error) {
    // Ctrl-C reaches git too, so any step may fail with it.
    if (options.signal.aborted || (error as DeeploopError).code === "not_running") return;
    const { code, message } = reportError(error);
    await pauseAndTell(run, code, message);
    throw error;
  } finally {
    updateState(run, () => ({ in_flight: null, waiting: null }));
  }
}

async function pauseAndTell(run: Run, code: string, reason: string): Promise<void> {
  pauseRun(run, code, reason);
  await notify(run, "paused", reason);
}

/** Works under the plan as it now stands, until there is a reason to stop or to look again. */
async function shift(run: Run, options: Drive, report: (text: string) => void): Promise<void> {
  const { lanes, apart, audience, signal } = options;
  const present = new AsyncLocalStorage<Seat>();
  let activity = "Preparing";
  const progress = (text: string): void => {
    const seat = present.getStore();
    if (seat) seat.doing = text;
    activity = text;
  };
  const paused = new AbortController();
  const bench = options.bench?.({ loaded: approvedPlan(run), progress, signal, paused: paused.signal });
  const engine = new Engine(run, { progress, signal, bench });
  const seatIn = (lane: Lane, index: number): Seat => ({ number: index + 1, lane, doing: "", since: 0 });
  const names = lanes === 1 && !apart ? [undefined] : Array.from({ length: lanes }, (_, index) => String(index + 1));
  const crew = new Crew(engine, names.map((name) => new Lane(run, name)).map(seatIn), audience);

  let [ticks, working, reported] = [0, false, ""];
  const watch = setInterval(() => {
    try {
      const state = ++ticks % CLOCK_EVERY === 0 ? engine.update() : readStanding(run).state;
      if (state.state !== "running") paused.abort();
      if (paused.signal.aborted || (working && reachedLimit(engine.plan, state))) crew.halt();
      audience.show(working ? crew.seats : [], activity);
      const doing = working ? crew.seats.map(({ number, doing }) => `lane ${number}: ${doing}`).join("; ") : activity;
      if (doing !== reported) report(doing);
      reported = doing;
    } catch {
      // The records are damaged, and the next step to read them says how.
      crew.halt();
    }
  }, WATCH_MS);
  const halt = (): void => crew.halt();
  signal.addEventListener("abort", halt);

  /** Runs work in several seats, and waits for all of it: the first fault halts the others. */
  const together = async <T>(seats: Seat[], work: (seat: Seat) => Promise<T>): Promise<T[]> => {
    const tasks = seats.map((seat) => present.run(seat, work, seat).finally(() => occupy(seat, "stopped")));
    for (const task of tasks) task.catch(halt);
    await Promise.allSettled(tasks);
    return Promise.all(tasks);
  };

  try {
    await recover(engine);
    await takeBaseline(engine, audience);
    const unfinished = await unmeasured(engine);
    await together(unfinished.map(seatIn), (seat) => measure(crew, seat, seat.lane.note.proposed ?? ""));
    await crew.review();
    working = true;
    const retirements = await together(crew.seats, (seat) => workLane(crew, seat, options.agent));
    working = false;
    await together(crew.seats, (seat) => putAway(crew, seat));
    if (!signal.aborted) await conclude(engine, retirements);
  } finally {
    clearInterval(watch);
    signal.removeEventListener("abort", halt);
  }
}

async function takeBaseline(engine: Engine, audience: Audience): Promise<void> {
  const before = readStanding(engine.run).digest?.rows ?? 0;
  await ensureBaseline(engine);
  if (engine.standing().digest.rows === before) return;
  const { metric, value, reason } = readRow(engine.run, before);
  audience.say(`Baseline: ${metric} ${formatValue(value ?? 0)}. ${reason}`);
}

/** The lanes that hold a finished change which a pause or a kill kept from getting its row. */
async function unmeasured(engine: Engine): Promise<Lane[]> {
  const { anchor, last } = engine.standing().digest;
  const lanes = lanesOf(engine.run).filter((lane) => lane.whole);
  for (const lane of lanes.filter(({ note }) => note.recording?.commit === last.commit)) {
    await lane.reset(anchor, lane.note.recording?.tree);
  }
  return lanes.filter(({ note }) => note.proposed !== undefined);
}

/** Once every lane has stopped: finishes the run, pauses it, or leaves it for another shift. */
async function conclude(engine: Engine, retirements: (Retirement | undefined)[]): Promise<void> {
  const exhausted = retirements.some((retirement) => retirement?.code === "exhausted");
  const stop = (await review(engine)) ?? (exhausted ? EXHAUSTED : undefined);
  if (engine.standing().state.state !== "running") return;
  if (stop) return void (await finish(engine, stop));
  const [first] = retirements;
  const allRetired = retirements.every((retirement) => retirement !== undefined);
  if (allRetired && first && "reason" in first) await pauseAndTell(engine.run, first.code, first.reason);
}
