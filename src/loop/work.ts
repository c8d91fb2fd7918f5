import { existsSync } from "node:fs";
import { DeeploopError, reportError } from "../base/errors.ts";
import { readNote, writeNote } from "../store/files.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import type { AuditFinding } from "./audit.ts";
import { ensureBaseline } from "./baseline.ts";
import { pauseRun } from "./control.ts";
import { Engine } from "./engine.ts";
import { experiment } from "./experiment.ts";
import { BY_USER, finish } from "./finish.ts";
import { type Activity, type Holder, type Job, jobFile, type Outcome, type Results } from "./job.ts";
import { Lane } from "./lane.ts";
import { notify } from "./notify.ts";
import { publishOutcome } from "./perform.ts";
import { prepareLane } from "./prepare-lane.ts";
import { recover } from "./record.ts";
import { review } from "./review.ts";
import { adoptSearchPath } from "./search-path.ts";
import { assertState } from "./select.ts";

const PROGRESS_INTERVAL_MS = 250;

/** Tells whoever waits, and `status`, what the holder of the run's lock is doing. */
export function progressReporter(run: Run, id: string): (text: string) => void {
  let [latest, due] = ["", false];
  const write = (): void => {
    due = false;
    writeNote(jobFile(run, "activity.json"), { id, pid: process.pid, text: latest } satisfies Activity);
  };
  write();
  return (text) => {
    latest = text;
    if (!due) setTimeout(write, PROGRESS_INTERVAL_MS).unref();
    due = true;
  };
}

/** The runner's whole life: one job, under the lock that it was handed. */
export async function work(run: Run): Promise<void> {
  const { id, job } = readNote<Holder>(jobFile(run, "holder.json")) as Holder & { job: Job };
  let outcome: Outcome;
  try {
    outcome = { kind: job.kind, result: await carryOut(run, job, progressReporter(run, id)) } as Outcome;
  } catch (error) {
    outcome = { kind: job.kind, error: reportError(error) };
  }
  publishOutcome(run, id, outcome);
}

async function carryOut(run: Run, job: Job, progress: (text: string) => void): Promise<Results[Job["kind"]]> {
  adoptSearchPath(run);
  let engine: Engine | undefined;
  try {
    engine = new Engine(run, { progress });
    const since = new Date().toISOString();
    const hypothesis = job.kind === "try" ? job.hypothesis.slice(0, 400) : null;
    const state = engine.update(() => ({ in_flight: { kind: job.kind, hypothesis, since } }));
    assertState(state, job.kind === "merge" ? "finished" : "running", "running", "paused", "finished");
    await recover(engine);
    return await dispatch(engine, job, await ensureBaseline(engine));
  } catch (error) {
    if (job.kind === "start") await abandon(run);
    throw error;
  } finally {
    if (engine && existsSync(run.mirror)) engine.update(() => ({ in_flight: null }));
  }
}

async function dispatch(engine: Engine, job: Job, findings: AuditFinding[]): Promise<Results[Job["kind"]]> {
  const lane = new Lane(engine.run);
  switch (job.kind) {
    case "start":
      await review(engine);
      return { findings };
    case "recover":
      await prepareLane(engine, lane, engine.standing().digest.anchor);
      await finishIfDue(engine);
      return { findings };
    case "try": {
      const tried = await experiment(engine, lane, job);
      await finishIfDue(engine);
      return tried;
    }
    case "finish": {
      const pruned = job.prune ? await (await import("./revert.ts")).prune(engine) : [];
      await finish(engine, BY_USER);
      return { pruned };
    }
    case "revert": {
      const reverted = await (await import("./revert.ts")).revert(engine, job.experiment);
      if (engine.standing().state.state === "finished") await finish(engine, BY_USER);
      return reverted;
    }
    case "merge":
      return (await import("./merge.ts")).merge(engine, job);
  }
}

/** Finishes the run if it has met a stop reason. Should that fail, the run pauses and says why: the verdict stands. */
async function finishIfDue(engine: Engine): Promise<void> {
  try {
    const stop = await review(engine);
    if (stop) await finish(engine, stop);
  } catch (error) {
    if (!(error instanceof DeeploopError)) throw error;
    pauseRun(engine.run, error.code, error.message);
    await notify(engine.run, "paused", error.message);
  }
}

/** A start that fails leaves no run. Its session lets go once it has been told why. */
async function abandon(run: Run): Promise<void> {
  if (readStanding(run).digest) return;
  await (await import("./remove.ts")).removeRun(run);
}
