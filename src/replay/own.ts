import { dirname, join } from "node:path";
import { PRESETS } from "../convergence/reading.ts";
import { type Digest, digestRow } from "../store/digest.ts";
import { readNote } from "../store/files.ts";
import type { Row } from "../store/row.ts";
import { improvement } from "../verdict/change.ts";
import type { Experiment, History } from "./history.ts";

/** Replays deeploop's own ledger through the engine's own fold, so that both stop at the same experiment. */
export function readOwn(first: Row, later: Row[], file: string): History {
  const { metric, direction } = first;
  const experiments: Experiment[] = [];
  let digest: Digest = digestRow(undefined, first, 0);
  let gained = 0;
  for (const row of later) {
    const before = digest.level;
    digest = digestRow(digest, row, 0);
    if (row.status === "baseline") continue;
    gained += improvement(direction, before, digest.level);
    experiments.push({
      progress: digest.progress,
      best: digest.best,
      gained,
      seconds: row.seconds,
      tokens: row.tokens,
    });
  }
  const plan = readNote<{ convergence?: unknown; metric?: { target?: unknown } }>(join(dirname(file), "plan.json"));
  const preset = PRESETS.find((name) => name === plan?.convergence && name !== "off");
  const target = typeof plan?.metric?.target === "number" ? plan.metric.target : undefined;
  return { metric, direction, baseline: first.value ?? 0, experiments, preset, target, notes: [] };
}
