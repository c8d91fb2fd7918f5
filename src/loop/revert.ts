import { DeeploopError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { commitTree, withoutCommit } from "../git/commits.ts";
import { changeBetween } from "../git/diff.ts";
import { liveKeeps, readLedger } from "../store/ledger.ts";
import type { Row } from "../store/row.ts";
import type { Estimate } from "../verdict/types.ts";
import { currentCalibration } from "./baseline.ts";
import { withPair } from "./calibration.ts";
import type { Engine } from "./engine.ts";
import { Evidence } from "./evidence.ts";
import type { Tried } from "./experiment.ts";
import { type Finding, orBlame } from "./finding.ts";
import { checkCandidate } from "./guards.ts";
import { isNoWorse, measureAfresh } from "./metric.ts";
import type { Pair } from "./pair.ts";
import { record } from "./record.ts";
import { retain } from "./refs.ts";
import { assertState } from "./select.ts";

/** The user's veto: removes one keep, whatever that costs the metric. */
export async function revert(engine: Engine, experiment: number): Promise<Tried> {
  assertState(engine.standing().state, "running", "paused", "finished");
  const keeps = liveKeeps(readLedger(engine.run).rows);
  const keep = keeps.find((row) => row.experiment === experiment);
  if (!keep) {
    const others =
      keeps.length > 0
        ? `These are: ${formatList(
            keeps.map((row) => String(row.experiment)),
            20,
          )}.`
        : "None is.";
    throw new DeeploopError("not_kept", `Experiment ${experiment} is not a keep that is in the code. ${others}`);
  }
  const { metric } = await currentCalibration(engine);
  const reason = `The user reverted experiment ${experiment}.`;
  const result = await remove(engine, keep, { code: "veto", reason }, (pair) => measureAfresh(pair, metric));
  if (typeof result !== "string") return result;
  throw new DeeploopError("revert_failed", `Experiment ${experiment} was not reverted, and nothing changed. ${result}`);
}

/** Removes each keep that the result does without. All are held against the anchor of now, so the metric cannot creep. */
export async function prune(engine: Engine): Promise<number[]> {
  assertState(engine.standing().state, "running", "paused", "finished");
  const { anchor, metric } = await currentCalibration(engine);
  const gains = liveKeeps(readLedger(engine.run).rows).filter((row) => row.code !== "simpler");
  const pruned: number[] = [];
  for (const keep of gains.reverse()) {
    engine.progress(`Trying without experiment ${keep.experiment}`);
    const reason = `The result is no worse without experiment ${keep.experiment}.`;
    const result = await remove(engine, keep, { code: "prune", reason }, async (pair) => {
      const verdict = await isNoWorse(pair.with({ anchor }), metric, true);
      return verdict.outcome === "yes" ? verdict : { status: "discard", code: "needed", reason: verdict.reason };
    });
    if (typeof result !== "string") pruned.push(keep.experiment);
  }
  return pruned;
}

/** Records the anchor without `keep`, if that passes the guards and `measure` gives a figure. Otherwise says why not. */
async function remove(
  engine: Engine,
  keep: Row,
  why: Pick<Finding, "code" | "reason">,
  measure: (pair: Pair) => Promise<Estimate | Finding>,
): Promise<Tried | string> {
  const { run } = engine;
  const { anchor } = engine.standing().digest;
  const without = await withoutCommit(run.root, anchor, keep.commit);
  if ("conflicts" in without)
    return `Later keeps changed the same lines of ${formatList(without.conflicts)}: revert those first.`;
  const message = `Revert "${oneLine(keep.hypothesis, 60)}"\n\n${why.reason}\nThis reverts commit ${keep.commit}.`;
  const commit = await commitTree(run.root, without.tree, [anchor], message);
  await retain(run, "candidates", commit);
  const evidence = new Evidence();
  evidence.details.files = (await changeBetween(run.root, anchor, commit)).files;
  const estimate = await withPair(
    engine,
    { anchor, candidate: commit, evidence },
    async (pair) => (await checkCandidate(pair)) ?? orBlame(pair, () => measure(pair)),
  );
  if ("status" in estimate) return `Without it: ${estimate.reason}\n${estimate.output ?? ""}`.trim();
  const { hypothesis, patch, experiment: reverts } = keep;
  const finding = { status: "revert", ...why, estimate } as const;
  const entry = { commit, anchor, hypothesis, patch, reverts, finding, evidence };
  const { row, saved } = await engine.inTurn(() => record(engine, entry));
  return { ...row, saved, ignored: [] };
}
