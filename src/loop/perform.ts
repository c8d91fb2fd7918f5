import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DeeploopError, type ErrorReport, reportError } from "../base/errors.ts";
import { entryCommand } from "../base/package.ts";
import { MEBIBYTE, readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";
import { exclusively, isHeld, type Lock, poll, tryAcquire } from "../store/lock.ts";
import type { Run } from "../store/run.ts";
import { pauseRun } from "./control.ts";
import { type Activity, type Holder, type Job, jobFile, jobFolder, type Outcome, outcomeFile } from "./job.ts";

const OUTCOME_LIFETIME_MS = 60_000;

export interface Patience {
  /** Seconds to wait before leaving the job to go on alone. */
  seconds?: number;
  onProgress?(text: string): void;
}

/** Who holds the run's lock at this moment, and what they last said they were doing. */
export function holderOf(run: Run): (Holder & { activity?: Activity }) | undefined {
  if (!existsSync(jobFile(run, "runner.lock"))) return undefined;
  const holder = exclusively(jobFile(run, "gate.lock"), () =>
    isHeld(jobFile(run, "runner.lock")) ? readNote<Holder>(jobFile(run, "holder.json")) : undefined,
  );
  const activity = holder && readNote<Activity>(jobFile(run, "activity.json"));
  return holder && { ...holder, activity: activity?.id === holder.id ? activity : undefined };
}

/** Takes the run's lock if it is free. */
export function tryHold(run: Run, job: Holder["job"]): { id: string; lock: Lock } | undefined {
  return exclusively(jobFile(run, "gate.lock"), () => {
    const lock = tryAcquire(jobFile(run, "runner.lock"));
    if (!lock) return undefined;
    const id = `${Date.now()}-${process.pid}`;
    writeNote(jobFile(run, "holder.json"), { id, job } satisfies Holder);
    return { id, lock };
  });
}

/**
 * Has a runner do a job, or joins the one that is already doing the like. Undefined if it is still at work when
 * patience ends; `awaitOutcome` then picks it up.
 */
export async function perform<J extends Job>(
  run: Run,
  job: J,
  patience: Patience = {},
): Promise<Outcome<J["kind"]> | undefined> {
  const deadline = performance.now() + (patience.seconds ?? Infinity) * 1000;
  const left = (): Patience => ({ ...patience, seconds: (deadline - performance.now()) / 1000 });
  for (;;) {
    const held = tryHold(run, job);
    if (held) startRunner(run, held.lock);
    const holder = held ? { id: held.id, job } : holderOf(run);
    if (!holder) {
      await sleep(10);
      continue;
    }
    if (holder.job.kind === "drive") {
      // `deeploop run` lets go of a run once it is paused.
      if (job.kind === "finish") pauseRun(run);
      else throw new DeeploopError("busy", `\`deeploop run\` is driving "${run.tag}". Run \`deeploop pause\` first.`);
    }
    const alike = job.kind === "try" ? holder.job.kind === "try" : JSON.stringify(holder.job) === JSON.stringify(job);
    if (await outlast(run, holder.id, left())) {
      if (alike) return collect(run, holder) as Outcome<J["kind"]>;
    } else if (alike || job.kind === "try") return undefined;
    else throw new DeeploopError("busy", `"${run.tag}" is in the middle of a measurement. Try again when that ends.`);
  }
}

/** Waits for the job under way, if any, and returns an outcome that nobody has been told yet. */
export async function awaitOutcome(run: Run, patience: Patience = {}): Promise<Outcome | undefined> {
  const holder = holderOf(run);
  if (holder && holder.job.kind !== "drive") await outlast(run, holder.id, patience);
  return claimOutcome(run);
}

/** The last outcome, if nobody has been told it; with `id`, only that one. It is given out once. */
export function claimOutcome(run: Run, id?: string): Outcome | undefined {
  const file = jobFile(run, "unclaimed.json");
  if (!existsSync(file)) return undefined;
  return exclusively(jobFile(run, "gate.lock"), () => {
    const unclaimed = readNote<string>(file);
    if (unclaimed === undefined || (id !== undefined && id !== unclaimed)) return undefined;
    rmSync(file);
    return readNote<Outcome>(outcomeFile(run, unclaimed));
  });
}

/** The runner's side: leaves an outcome for those who wait now, and for whoever comes first later. */
export function publishOutcome(run: Run, id: string, outcome: Outcome): void {
  for (const name of readdirSync(jobFolder(run)).filter((name) => name.startsWith("outcome-"))) {
    const file = join(jobFolder(run), name);
    if (Date.now() - statSync(file).mtimeMs > OUTCOME_LIFETIME_MS) rmSync(file);
  }
  writeNote(outcomeFile(run, id), outcome);
  writeNote(jobFile(run, "unclaimed.json"), id);
}

/** The result, or the job's error thrown as this process's own. */
export function unwrap<Kind extends Job["kind"]>(outcome: Outcome<Kind>): NonNullable<Outcome<Kind>["result"]> {
  if (outcome.error) throw new DeeploopError(outcome.error.code, outcome.error.message);
  return outcome.result as NonNullable<Outcome<Kind>["result"]>;
}

/**
 * Esc and a hook's timeout kill every descendant, even a detached one, so a shell starts the runner and exits, which
 * orphans it. The lock passes to it as fd 3, with no moment at which it is free.
 */
function startRunner(run: Run, lock: Lock): void {
  const log = openSync(jobFile(run, "runner.log"), "w", 0o600);
  const command = [...entryCommand("runner"), run.root, run.gitDir, run.tag];
  const env = { ...process.env, DEEPLOOP_HOME: homePath() };
  spawn("/bin/sh", ["-c", '"$@" &', "sh", ...command], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["ignore", log, log, lock.fd],
  });
  closeSync(log);
  lock.release();
}

/** True once the holder `id` has let go. */
async function outlast(run: Run, id: string, { seconds, onProgress }: Patience): Promise<boolean> {
  let told: string | undefined;
  const ended = await poll(() => {
    const holder = holderOf(run);
    if (holder?.id !== id) return true;
    const text = holder.activity?.text;
    if (text && text !== told) onProgress?.(text);
    told = text;
    return undefined;
  }, seconds);
  return ended === true;
}

function collect(run: Run, { id, job }: Holder): Outcome {
  const outcome = claimOutcome(run, id) ?? readNote<Outcome>(outcomeFile(run, id));
  return outcome ?? ({ kind: job.kind, error: causeOfDeath(run) } as Outcome);
}

function causeOfDeath(run: Run): ErrorReport {
  const file = jobFile(run, "runner.log");
  const log = existsSync(file) ? readFileSync(file, "utf8").slice(-1500) : "";
  // On a full disk the runner can write neither its outcome nor its log.
  const { bavail, bsize } = statfsSync(run.gitDir);
  const cause = bavail * bsize < MEBIBYTE ? `No space left on device, in ${run.gitDir}.` : log;
  const message = `The runner ended before its work did. Nothing is lost: \`deeploop resume\` carries on.\n${cause}`;
  const report = reportError(new Error(message.trim()));
  return { ...report, code: report.code === "internal" ? "runner_died" : report.code };
}
