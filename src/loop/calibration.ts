import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { isTimed } from "../evals/schema.ts";
import { readNote, writeNote } from "../store/files.ts";
import type { Run } from "../store/run.ts";
import type { Knowledge } from "../verdict/types.ts";
import type { Engine } from "./engine.ts";
import type { Evidence } from "./evidence.ts";
import { Pair } from "./pair.ts";

/** What has been learned of a run's evals. It can always be measured again, so it is no part of the record. */
export interface Calibration {
  release: string;
  method: string;
  /** The commit whose value `metric` knows. */
  anchor: string;
  /** The run's base, with the files that the plan now adds. */
  base: string;
  metric: Knowledge;
  /** For each bounded guard, keyed by its whole definition: what is known of it on the base. */
  guards: Record<string, Knowledge>;
  /** The top of the profile command's output, and the anchor that it describes. */
  profile?: { anchor: string; command: string; lines: string };
}

export function readCalibration(run: Run): Calibration | undefined {
  const calibration = readNote<Calibration>(join(run.mirror, "calibration.json"));
  return calibration?.release === manifest.version ? calibration : undefined;
}

export function writeCalibration(run: Run, fields: Partial<Calibration>): void {
  writeNote(join(run.mirror, "calibration.json"), { ...readCalibration(run), ...fields, release: manifest.version });
}

/** Gives `work` a pair on a station of its own. Until the evals are known, they are taken to be timed. */
export function withPair<T>(
  engine: Engine,
  options: { anchor: string; candidate: string; base?: string; evidence?: Evidence },
  work: (pair: Pair) => Promise<T>,
): Promise<T> {
  const known = readCalibration(engine.run);
  const calibration = known?.method === engine.loaded.method ? known : undefined;
  const noisyGuard = Object.values(calibration?.guards ?? {}).some((guard) => !guard.deterministic);
  const timed = noisyGuard || (isTimed(engine.plan.metric) ?? !calibration?.metric.deterministic);
  const base = options.base ?? calibration?.base ?? options.anchor;
  return engine.bench.lease((station) => work(new Pair(engine, station, { ...options, base, timed })));
}
