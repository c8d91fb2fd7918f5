import { DeeploopError } from "../base/errors.ts";
import { formatDuration, formatPercent, formatValue } from "../base/format.ts";
import { meetsTarget } from "../convergence/reading.ts";
import { isVoted, type Metric } from "../evals/schema.ts";
import { readStanding } from "../store/standing.ts";
import type { Knowledge } from "../verdict/types.ts";
import type { AuditFinding } from "./audit.ts";
import { withAdded } from "./base.ts";
import { type Calibration, readCalibration, withPair, writeCalibration } from "./calibration.ts";
import type { Engine } from "./engine.ts";
import { Evidence, lastLines } from "./evidence.ts";
import { calibrateMetric } from "./metric.ts";
import { Breakdown } from "./pair.ts";
import { record } from "./record.ts";

const ABOUT_VOTES =
  "Votes decide: the value counts the changes that won theirs, and a percentage is the margin of a vote.";

/** Takes a baseline if the run has none for its plan's method: at the start, and after such an amendment. */
export async function ensureBaseline(engine: Engine): Promise<AuditFinding[]> {
  const { run, loaded, plan } = engine;
  const { state, digest } = readStanding(run);
  if (digest?.baseline.patch === loaded.method) return [];
  const [previous, first] = [digest?.anchor ?? state.base, digest?.base ?? state.base];
  const anchor = await withAdded(run, previous, loaded.added);
  const base = first === previous ? anchor : await withAdded(run, first, loaded.added);
  const evidence = new Evidence();
  const { audit } = await import("./audit.ts");
  const { knowledge, findings } = await withPair(engine, { anchor, candidate: anchor, base, evidence }, (pair) =>
    orFail("baseline", "There is no baseline", async () => {
      const findings = await audit(pair);
      if (plan.holdout) await pair.observe("holdout", { sides: ["anchor"], swapped: false, seed: 1 });
      return { findings, knowledge: await calibrateMetric(pair) };
    }),
  );
  const { value } = knowledge;
  const measurements = evidence.details.samples.length;
  const estimate = { anchorValue: value, value, change: 0, low: null, high: null, measurements };
  findings.push(...targetAlreadyMet(plan.metric, value));
  const reason = [
    isVoted(plan.metric) ? ABOUT_VOTES : describeNoise(knowledge),
    ...findings.map(({ message }) => message),
  ].join("\n");
  const finding = { status: "baseline", code: digest ? "amended" : "baseline", reason, estimate } as const;
  const guards = readCalibration(run)?.guards ?? {};
  writeCalibration(run, { method: loaded.method, anchor, base, metric: knowledge, guards, profile: undefined });
  const entry = { commit: anchor, anchor, hypothesis: "", patch: loaded.method, finding, evidence };
  await engine.inTurn(() => record(engine, entry));
  engine.update(() => ({ target_check: null, final: null }));
  return findings;
}

/** What is known of the metric on the present anchor, measured again if a kill or an upgrade lost it. */
export async function currentCalibration(engine: Engine): Promise<Calibration> {
  const { run, loaded } = engine;
  const { digest } = engine.standing();
  const known = readCalibration(run);
  if (known?.anchor === digest.anchor && known.method === loaded.method) return known;
  const { anchor } = digest;
  const base = await withAdded(run, digest.base, loaded.added);
  const learned = await withPair(engine, { anchor, candidate: anchor, base }, (pair) =>
    orFail("environment", "The anchor cannot be measured", () => calibrateMetric(pair)),
  );
  // The allowance of false keeps is the run's, and does not begin again.
  const metric = { ...learned, comparisons: known?.metric.comparisons ?? digest.experiments };
  writeCalibration(run, { method: loaded.method, anchor, base, metric, guards: known?.guards ?? {} });
  return currentCalibration(engine);
}

/** The result of `work`, where a command that fails is an error and not a verdict. */
export async function orFail<T>(code: string, consequence: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    // The held-out figures stay unseen until the finish.
    const output = error.step === "holdout" ? error.failure.output.replace(/\d/g, "#") : error.failure.output;
    throw new DeeploopError(code, `${consequence}. ${error.message}.\n${lastLines(output)}`.trim());
  }
}

function targetAlreadyMet({ target, direction }: Metric, value: number): AuditFinding[] {
  if (target === undefined || !meetsTarget(value, target, direction)) return [];
  const message = `The baseline already meets the target of ${formatValue(target)}. Check the target, its unit and the direction.`;
  return [{ code: "target_met", message }];
}

function describeNoise({ deterministic, seconds, smallestGain }: Knowledge): string {
  const cost = `One measurement takes ${formatDuration(seconds)}.`;
  if (deterministic) return `The metric is deterministic, so any gain will show. ${cost}`;
  const remedy = "To see smaller ones, quieten the machine, do more work per measurement or raise metric.budget.";
  return `Gains of about ${formatPercent(smallestGain)} or more will show through the noise. ${cost} ${remedy}`;
}
