import { rmSync } from "node:fs";
import { reportError } from "../base/errors.ts";
import { reportFiles } from "../report/files.ts";
import { appendJournal, markdownText } from "../store/journal.ts";
import type { Run } from "../store/run.ts";
import { type Figures, moveTo, type State } from "../store/state.ts";
import type { Knowledge } from "../verdict/types.ts";
import { readAccount } from "./account.ts";
import { currentCalibration, orFail } from "./baseline.ts";
import { withPair } from "./calibration.ts";
import type { Engine } from "./engine.ts";
import { allowSleep } from "./keep-awake.ts";
import { Lane } from "./lane.ts";
import { calibrateMetric, measureAfresh } from "./metric.ts";
import { notify } from "./notify.ts";
import { Breakdown, type Pair } from "./pair.ts";
import { assertState } from "./select.ts";
import type { StopReason } from "./stop-rule.ts";
import { renderSummary } from "./summary.ts";
import { describeFinal, figuresOf } from "./wording.ts";

export const BY_USER: StopReason = { code: "user", reason: "It was finished on request." };

/** Ends the run with a fresh measurement of base against final. A run that has already ended keeps its reason. */
export async function finish(engine: Engine, stop: StopReason): Promise<State> {
  const { run, plan } = engine;
  const { state, digest } = engine.standing();
  assertState(state, "running", "paused", "finished");
  const { anchor } = digest;
  const notes: string[] = [];
  const lane = new Lane(run);
  const saved = await lane.reset(anchor);
  if (saved) notes.push(`Edits that were never measured are saved as ${saved}.`);
  // Otherwise a noisy figure could be taken again until it pleased.
  if (state.final && state.final.low !== state.final.high)
    notes.push(`It was measured before, as the journal records: ${describeFinal(plan.metric.name, state.final)}.`);

  engine.progress("Measuring the base against the final commit");
  const { base, metric } = await currentCalibration(engine);
  const final = await withPair(engine, { anchor: base, candidate: anchor }, async (whole) => {
    const fallback = digest.baseline.experiment > 0 && (await whole.attempt("metric", "anchor")) instanceof Breakdown;
    if (fallback)
      notes.push(
        `The base fails under the amended plan, so this counts from experiment ${digest.baseline.experiment}.`,
      );
    const pair = fallback ? whole.with({ anchor: digest.baseline.commit }) : whole;
    const same = (await lane.treeOf(pair.commits.anchor)) === (await lane.treeOf(anchor));
    const measured = await orFail("environment", "There is no final figure", async () =>
      same ? unchanged(pair) : figuresOf(await measureAfresh(pair, metric)),
    );
    const holdout = plan.holdout && !same ? await measureHoldout(pair, metric, notes) : null;
    return { ...measured, base: pair.commits.anchor, anchor, holdout, notes };
  });

  const finished = engine.update(({ state }) => ({
    ...(state.state === "finished" ? {} : moveTo("finished", stop.code, stop.reason)),
    final,
  }));
  allowSleep(run);
  appendJournal(run, renderSummary(run, { markdown: true }));
  await leaveReport(run);
  if (state.state !== "finished")
    await notify(run, "finished", `${finished.reason} ${describeFinal(plan.metric.name, final)}`);
  return finished;
}

/** The run has finished whether or not this works. An earlier finish's report goes first, as it is no longer true. */
async function leaveReport(run: Run): Promise<void> {
  try {
    for (const file of Object.values(reportFiles(run.dir))) rmSync(file, { force: true });
    await (await import("../report/write.ts")).writeReport(readAccount(run));
  } catch (error) {
    appendJournal(run, markdownText(`The report was not written: ${reportError(error).message}`));
  }
}

/** Between a commit and itself, any change would be noise. */
async function unchanged(pair: Pair): Promise<Figures> {
  const { value } = await calibrateMetric(pair);
  return { baseline: value, final: value, change: 0, low: 0, high: 0, samples: pair.evidence.details.samples.length };
}

async function measureHoldout(pair: Pair, metric: Knowledge, notes: string[]): Promise<Figures | null> {
  try {
    const knowledge = metric.deterministic ? metric : await calibrateMetric(pair, "holdout");
    return figuresOf(await measureAfresh(pair, knowledge, "holdout"));
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    notes.push(
      `${error.message} on the ${error.side === "anchor" ? "base" : "final commit"}. Look into that before you merge.`,
    );
    return null;
  }
}
