import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { DeeploopError } from "../base/errors.ts";
import { type Digest, digestRow } from "./digest.ts";
import { readNote, writeNote } from "./files.ts";
import { appendRow, ledgerFile, mendLedger, readLedger } from "./ledger.ts";
import { HEADER, type Layout } from "./ledger-format.ts";
import { restoreRecords, withRecords, writeRecord } from "./mirror.ts";
import type { Row } from "./row.ts";
import type { Binding, Run } from "./run.ts";
import { armSession, disarmSession, readArmed } from "./sessions.ts";
import { moveTo, newState, readStateFile, type State } from "./state.ts";

/** Where a run stands. Reading it costs the same however long the run is. */
export interface Standing {
  state: State;
  /** Undefined until the baseline is measured. */
  digest: Digest | undefined;
  layout: Layout;
}

type Digested = Omit<Standing, "state">;

export function readStanding(run: Run): Standing {
  return locked(run, (standing) => standing);
}

/** Changes the state with no other process in between. `change` returns the fields to set, or undefined for none. */
export function updateState(run: Run, change: (standing: Standing) => Partial<State> | undefined): State {
  return locked(run, (standing) => {
    const fields = change(standing);
    return fields ? writeState(run, { ...standing.state, ...fields }) : standing.state;
  });
}

/** Adds the row that `make` returns to the ledger. */
export function addRow(run: Run, make: (standing: Standing) => Row): Row {
  return locked(run, (standing) => {
    const { state, digest, layout } = standing;
    const row = make(standing);
    appendRow(run, row, layout);
    cacheDigest(run, state.extended_at, { layout, digest: digestRow(digest, row, state.extended_at) });
    return row;
  });
}

/** Writes the state, and the note by which its session's hooks find the run. */
export function writeState(run: Run, state: State): State {
  writeRecord(run, "state.json", `${JSON.stringify(state, null, 2)}\n`);
  if (state.session_id === null || state.state === "merged") return state;
  const binding: Binding = { root: run.root, gitDir: run.gitDir, tag: run.tag, driving: state.state === "running" };
  const armed = readArmed<Binding>(state.session_id, "run");
  if (JSON.stringify(armed) !== JSON.stringify(binding)) armSession(state.session_id, "run", binding);
  return state;
}

/** Lets a session's hooks forget this run. */
export function releaseSession(run: Run, session: string | null): void {
  const binding = session === null ? undefined : readArmed<Binding>(session, "run");
  if (session !== null && binding?.tag === run.tag && binding.gitDir === run.gitDir) disarmSession(session, "run");
}

function locked<T>(run: Run, work: (standing: Standing) => T): T {
  return withRecords(run, () => {
    restoreRecords(run);
    if (!existsSync(ledgerFile(run))) beginLedger(run);
    const written = existsSync(join(run.dir, "state.json")) ? readStateFile(run) : rebuildState(run);
    const { digest, layout } = readDigest(run, written.extended_at);
    if ((digest?.rows ?? 0) < written.applied) {
      const cause = `${ledgerFile(run)} has ${digest?.rows ?? 0} whole rows, but ${written.applied} were written`;
      throw new DeeploopError("bad_ledger", `${cause}. Move it away, and \`deeploop resume\` restores its copy.`);
    }
    // The ledger is the record, and after a kill it may be a row ahead.
    const recorded = digest && { experiments: digest.experiments, anchor: digest.anchor, best: digest.best };
    // A final figure holds only for the anchor that it measured.
    const final = written.final?.anchor === digest?.anchor ? written.final : null;
    return work({ state: { ...written, ...recorded, final }, digest, layout });
  });
}

function beginLedger(run: Run): void {
  if (readStateFile(run).applied > 0)
    throw new DeeploopError("bad_ledger", `${ledgerFile(run)} and its copy are gone.`);
  writeRecord(run, "results.tsv", HEADER);
}

function cacheKey(run: Run, extendedAt: number): string {
  const { size, mtimeMs, ino } = statSync(ledgerFile(run));
  return [manifest.version, size, mtimeMs, ino, extendedAt].join(" ");
}

function cacheDigest(run: Run, extendedAt: number, digested: Digested): Digested {
  writeNote(join(run.mirror, "digest.json"), { key: cacheKey(run, extendedAt), ...digested });
  return digested;
}

function readDigest(run: Run, extendedAt: number): Digested {
  const cached = readNote<Digested & { key: string }>(join(run.mirror, "digest.json"));
  if (cached?.key === cacheKey(run, extendedAt)) return cached;
  // It is read first, so that a malformed ledger is left exactly as it is.
  const found = readLedger(run);
  const { layout, rows } = mendLedger(run) ? readLedger(run) : found;
  const digest = rows.reduce<Digest | undefined>((before, row) => digestRow(before, row, extendedAt), undefined);
  return cacheDigest(run, extendedAt, { layout, digest });
}

/** A lost state comes back paused and unbound, with whatever its copy still tells, such as the user's steering. */
function rebuildState(run: Run): State {
  const { digest } = readDigest(run, 0);
  let state = newState(run.tag, digest?.base ?? "");
  try {
    state = readStateFile(run, run.mirror);
  } catch {
    const { experiments = 0, anchor = "", best = null, tokens = 0, dollars = 0, last } = digest ?? {};
    const applied = Math.max(0, (digest?.rows ?? 0) - 1);
    state = { ...state, experiments, anchor, best, tokens, dollars, applied, elapsed: last?.elapsed ?? 0 };
  }
  releaseSession(run, state.session_id);
  const ended = state.state === "finished" || state.state === "merged";
  const paused = moveTo("paused", "rebuilt", "state.json was lost, and has been rebuilt from the ledger.");
  return writeState(run, { ...state, ...(ended ? {} : paused), session_id: null });
}
