import { gitIn } from "../git/worktree.ts";
import { readDetails, writeDetails } from "../store/details.ts";
import { appendEntry, hasEntry } from "../store/journal.ts";
import { readRow } from "../store/ledger.ts";
import { movesAnchor, type Row } from "../store/row.ts";
import { addRow, readStanding } from "../store/standing.ts";
import type { Engine } from "./engine.ts";
import type { Evidence } from "./evidence.ts";
import type { Finding } from "./finding.ts";
import { Lane } from "./lane.ts";
import { prepareLane } from "./prepare-lane.ts";

export interface Entry extends Pick<Row, "commit" | "anchor" | "hypothesis" | "patch"> {
  finding: Finding;
  evidence: Evidence;
  reverts?: number;
}

/** The lane that an experiment came from, and the tree that was measured. */
export interface Origin {
  lane: Lane;
  tree: string;
}

/**
 * Writes a row, whose commit is already under a ref, then branch, journal and state. Call in the engine's turn.
 * `saved` names a ref that holds edits made after the snapshot.
 */
export async function record(engine: Engine, entry: Entry, origin?: Origin): Promise<{ row: Row; saved?: string }> {
  const { run, plan } = engine;
  const { finding, evidence, reverts, ...given } = entry;
  const { estimate } = finding;
  engine.update();
  const row = addRow(run, ({ state, digest }): Row => {
    const experiment = digest?.rows ?? 0;
    writeDetails(run, experiment, evidence.details, evidence.text);
    return {
      ...given,
      experiment,
      status: finding.status,
      code: finding.code,
      reason: finding.reason,
      value: estimate?.value ?? null,
      change: finding.status === "baseline" ? null : (estimate?.change ?? null),
      low: estimate?.low ?? null,
      high: estimate?.high ?? null,
      samples: estimate?.measurements ?? 0,
      seconds: Math.round(performance.now() - evidence.began) / 1000,
      tokens: state.tokens - (digest?.tokens ?? 0),
      dollars: Number((state.dollars - (digest?.dollars ?? 0)).toFixed(6)),
      elapsed: state.elapsed,
      time: new Date().toISOString(),
      metric: plan.metric.name,
      direction: plan.metric.direction,
      reverts: reverts ?? null,
    };
  });
  const anchor = movesAnchor(row) ? row.commit : engine.standing().digest.anchor;
  const main = new Lane(run);
  let saved = await origin?.lane.reset(anchor, origin.tree);
  if (!origin?.lane.main && main.note.base !== anchor) {
    await main.open(anchor);
    saved = (await main.reset(anchor)) ?? saved;
  }
  appendEntry(run, row, evidence.details);
  engine.update(() => ({ applied: row.experiment + 1, idle_turns: 0, waiting: null }));
  return { row, saved };
}

/** Replays what a kill kept the last row from reaching, and mends the worktree. Unmeasured edits stay or are saved. */
export async function recover(engine: Engine): Promise<void> {
  const { run } = engine;
  const { state, digest } = readStanding(run);
  const lane = new Lane(run);
  const anchor = digest?.anchor ?? state.base;
  await lane.open(anchor);
  if (digest && state.applied < digest.rows) {
    await lane.reset(anchor, await lane.treeOf(digest.last.commit));
    const row = readRow(run, digest.last.experiment);
    if (!hasEntry(run, row)) appendEntry(run, row, readDetails(run, row.experiment));
    engine.update(() => ({ applied: digest.rows }));
  }
  if (lane.note.setup === "" && !digest) {
    // A start was killed in its set-up, which may not bear to find half of its own work.
    await lane.reset(anchor);
    await gitIn(lane.worktree, ["clean", "-ffdxq"]);
  }
  if (!lane.note.setup) await prepareLane(engine, lane, anchor);
}
