import { DeeploopError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { commitTree, mergeTrees } from "../git/commits.ts";
import { changeBetween } from "../git/diff.ts";
import { trespass } from "../plan/scope.ts";
import type { Row } from "../store/row.ts";
import type { Knowledge } from "../verdict/types.ts";
import { currentCalibration } from "./baseline.ts";
import { withPair, writeCalibration } from "./calibration.ts";
import type { Engine } from "./engine.ts";
import { Evidence } from "./evidence.ts";
import type { Finding } from "./finding.ts";
import type { Lane, Snapshot } from "./lane.ts";
import { patchKey, recall } from "./precedent.ts";
import { prepareLane } from "./prepare-lane.ts";
import { record } from "./record.ts";
import { retain } from "./refs.ts";
import { assertState } from "./select.ts";
import { runTrial } from "./trial.ts";
import { describeFinal, figuresOf } from "./wording.ts";

const LONGEST_HYPOTHESIS = 4000;

export interface Proposal {
  hypothesis: string;
  /** Keep it if it makes the code smaller and is no worse. */
  simplify?: boolean;
}

/** A row, and what else the model should hear of it. */
export interface Tried extends Row {
  /** The same change was tried against this anchor: the row is that experiment's, and nothing was measured. */
  duplicate_of?: number;
  /** The same change was tried earlier, against another anchor. */
  tried_before?: Pick<Row, "experiment" | "status">;
  /** A ref that holds edits made after the snapshot. */
  saved?: string;
  /** New files that an ignore rule kept out of the snapshot. */
  ignored: string[];
  /** The end of the output of a command that failed. */
  output?: string;
}

interface Candidate {
  anchor: string;
  commit: string;
  tree: string;
}

/** Measures a lane's edits against the anchor, records the verdict and resets the lane. Lanes may overlap. */
export async function experiment(engine: Engine, lane: Lane, given: Proposal): Promise<Tried> {
  const { run } = engine;
  assertState(engine.standing().state, "running");
  const snapshot = await lane.snapshot();
  if (!snapshot.edited) {
    const ignored = snapshot.ignored.length > 0 ? ` Git ignores ${formatList(snapshot.ignored)}.` : "";
    const saved = lane.note.saved ? ` Earlier edits were undone, and are saved as ${lane.note.saved}.` : "";
    const message = `There is nothing to measure: edit files in ${lane.path} first.${ignored}${saved}`;
    throw new DeeploopError("no_edit", message);
  }
  const proposal = { ...given, hypothesis: given.hypothesis.trim().slice(0, LONGEST_HYPOTHESIS) };
  const commit = await commitTree(run.root, snapshot.tree, [snapshot.base], commitMessage(proposal.hypothesis));
  await retain(run, "candidates", commit);
  const evidence = new Evidence();
  let candidate: Candidate = { anchor: snapshot.base, commit, tree: snapshot.tree };
  for (;;) {
    candidate = await rebased(engine, lane, snapshot, candidate, proposal);
    const tried = await tryCandidate(engine, { lane, snapshot, candidate, proposal, evidence });
    if (!tried) continue;
    if (tried.status === "keep") await prepareLane(engine, lane, tried.commit);
    return tried;
  }
}

interface Attempt {
  lane: Lane;
  snapshot: Snapshot;
  candidate: Candidate;
  proposal: Proposal;
  evidence: Evidence;
}

/** Undefined if the candidate won, but against an anchor that another lane has since moved. */
async function tryCandidate(engine: Engine, attempt: Attempt): Promise<Tried | undefined> {
  const { run, plan, loaded } = engine;
  const { lane, snapshot, candidate, proposal, evidence } = attempt;
  const { anchor, tree } = candidate;
  const { hypothesis } = proposal;
  const change = await changeBetween(run.root, anchor, candidate.commit);
  const simplify = proposal.simplify === true && change.growth < 0;
  const patch = patchKey(change.id, [anchor, tree, loaded.hash, simplify]);
  const { duplicate, similar, veto } = recall(run, engine.standing().layout, patch);
  const notes = { ignored: snapshot.ignored };
  const cite = async (earlier: Row): Promise<Tried> => {
    const saved = await lane.reset(engine.standing().digest.anchor, snapshot.tree);
    return { ...earlier, ...notes, duplicate_of: earlier.experiment, saved };
  };
  if (duplicate) return engine.inTurn(() => cite(duplicate));

  Object.assign(evidence.details, { files: change.files, samples: [], guards: [] });
  const paths = change.files.map(({ path }) => path);
  const refusal = trespass(plan, paths) ?? veto;
  let finding: Finding;
  if (refusal) finding = { status: "rejected", ...refusal };
  else if (paths.length === 0) finding = { status: "discard", code: "no_gain", reason: "The anchor already has it." };
  else {
    const calibration = await engine.inTurn(() => currentCalibration(engine));
    const measured = await withPair(engine, { anchor, candidate: candidate.commit, evidence }, async (pair) => {
      // The wait for a station can be long, and one that is lost midway has this called again.
      const { state, digest } = engine.standing();
      if (lane.note.proposed !== undefined) assertState(state, "running");
      if (digest.anchor !== anchor) return undefined;
      Object.assign(evidence.details, { samples: [], guards: [] });
      const knowledge = lane.main ? calibration.metric : withOwnShare(engine, calibration.metric);
      return runTrial(pair, knowledge, simplify ? digest.reference : undefined);
    });
    if (!measured) return undefined;
    finding = measured;
  }

  return engine.inTurn(async () => {
    const { estimate, status, output } = finding;
    const { digest, layout } = engine.standing();
    const current = digest.anchor === anchor;
    if (status === "keep" && !current) return undefined;
    const meanwhile = !lane.main && recall(run, layout, patch).duplicate;
    if (meanwhile) return cite(meanwhile);
    let { commit } = candidate;
    if (status === "keep" && estimate) {
      commit = await commitTree(
        run.root,
        tree,
        [anchor],
        commitMessage(hypothesis, describeFinal(engine.plan.metric.name, figuresOf(estimate))),
      );
      await retain(run, "candidates", commit);
    }
    if (current && estimate && "ifKept" in estimate) {
      const learned =
        status === "keep" ? { anchor: commit, metric: estimate.ifKept } : { metric: estimate.ifDiscarded };
      writeCalibration(run, learned);
    }
    if (!lane.main) lane.remember({ recording: { commit, tree: snapshot.tree } });
    const entry = { commit, anchor, hypothesis, patch, finding, evidence };
    const { row, saved } = await record(engine, entry, { lane, tree: snapshot.tree });
    const tried_before = similar && { experiment: similar.experiment, status: similar.status };
    return { ...row, ...notes, saved, output, tried_before };
  });
}

const sharesTaken = new WeakMap<Engine, number>();

/** Each noisy comparison spends a share of the run's allowance of false keeps. Those that overlap must not spend the same. */
function withOwnShare(engine: Engine, knowledge: Knowledge): Knowledge {
  if (knowledge.deterministic) return knowledge;
  const comparisons = Math.max(knowledge.comparisons, sharesTaken.get(engine) ?? 0);
  sharesTaken.set(engine, comparisons + 1);
  return { ...knowledge, comparisons };
}

/** The candidate on top of the present anchor. A conflict resets the lane, and goes back to whoever edits there. */
async function rebased(
  engine: Engine,
  lane: Lane,
  snapshot: Snapshot,
  candidate: Candidate,
  { hypothesis }: Proposal,
): Promise<Candidate> {
  const { run } = engine;
  const { anchor } = engine.standing().digest;
  if (anchor === candidate.anchor) return candidate;
  const merged = await mergeTrees(run.root, anchor, candidate.commit);
  if ("conflicts" in merged) {
    await engine.inTurn(() => lane.reset(engine.standing().digest.anchor, snapshot.tree));
    const cause = `The anchor moved, and the change conflicts with it in ${formatList(merged.conflicts)}`;
    throw new DeeploopError(
      "conflict",
      `${cause}. Make it again on the new anchor; it is kept as ${candidate.commit}.`,
    );
  }
  const commit = await commitTree(run.root, merged.tree, [anchor], commitMessage(hypothesis));
  await retain(run, "candidates", commit);
  return { anchor, commit, tree: merged.tree };
}

function commitMessage(hypothesis: string, measured?: string): string {
  const [first = ""] = hypothesis.split("\n", 1);
  const subject = oneLine(first, 72) || "Try a change";
  const body = subject === first ? hypothesis.slice(first.length).trim() : hypothesis;
  return [subject, body, measured].filter(Boolean).join("\n\n");
}
