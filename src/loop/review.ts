import { stripVTControlCharacters } from "node:util";
import { meetsTarget } from "../convergence/reading.ts";
import { currentCalibration } from "./baseline.ts";
import { readCalibration, withPair, writeCalibration } from "./calibration.ts";
import { pauseRun } from "./control.ts";
import type { Engine } from "./engine.ts";
import { confirmsTarget } from "./metric.ts";
import { notify } from "./notify.ts";
import { Breakdown } from "./pair.ts";
import { type StopReason, stopReason } from "./stop-rule.ts";

const OUTAGES_TO_PAUSE = 3;
const PROFILE = { lines: 25, characters: 1500 };

/** After a row: pauses on a broken environment, confirms a target, profiles a new anchor. Says if the run should end. */
export async function review(engine: Engine): Promise<StopReason | undefined> {
  const { state, digest } = engine.standing();
  if (state.state !== "running") return undefined;
  if (digest.outages > 0 && digest.outages % OUTAGES_TO_PAUSE === 0 && digest.last.time > state.since) {
    const reason = `${digest.outages} experiments in a row failed for a cause outside the change. ${digest.last.reason}`;
    pauseRun(engine.run, "environment", reason);
    await notify(engine.run, "paused", reason);
    return undefined;
  }
  await checkTarget(engine);
  const now = engine.standing();
  const stop = now.state.state === "running" ? stopReason(engine.plan, now.state, now.digest) : undefined;
  if (!stop) await profile(engine, now.digest.anchor);
  return stop;
}

/** The samples that won a keep flatter it, so a target is checked once for each anchor, with fresh ones. */
async function checkTarget(engine: Engine): Promise<void> {
  const { target, direction } = engine.plan.metric;
  const { state, digest } = engine.standing();
  const { anchor, best } = digest;
  if (target === undefined || !meetsTarget(best, target, direction)) return;
  if (state.target_check?.anchor === anchor && state.target_check.target === target) return;
  const { metric } = await engine.inTurn(() => currentCalibration(engine));
  try {
    const met = await withPair(engine, { anchor, candidate: anchor }, (pair) => confirmsTarget(pair, metric, target));
    engine.update(() => ({ target_check: { anchor, target, met } }));
  } catch (error) {
    // It is checked again after the next row.
    if (!(error instanceof Breakdown)) throw error;
  }
}

async function profile(engine: Engine, anchor: string): Promise<void> {
  const [command, known] = [engine.plan.profile, readCalibration(engine.run)?.profile];
  if (!command || (known?.anchor === anchor && known.command === command)) return;
  engine.progress("Profiling");
  const result = await withPair(engine, { anchor, candidate: anchor }, (pair) => pair.attempt("profile", "anchor"));
  const output = result instanceof Breakdown ? `${result.message}.\n${result.failure.output}` : result.output;
  const top = stripVTControlCharacters(output.slice(0, 20_000))
    .split(/\r?\n/)
    .filter((line) => line.trim());
  const lines = top.slice(0, PROFILE.lines).join("\n").slice(0, PROFILE.characters);
  writeCalibration(engine.run, { profile: { anchor, command, lines } });
}
