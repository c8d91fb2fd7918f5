import { existsSync } from "node:fs";
import { DeeploopError } from "../base/errors.ts";
import { formatList } from "../base/format.ts";
import { within } from "../base/paths.ts";
import { findRepository } from "../git/repository.ts";
import type { Digest } from "../store/digest.ts";
import { type Binding, listRuns, type Run, runAt } from "../store/run.ts";
import { readArmed, sessionId } from "../store/sessions.ts";
import { readStanding, type Standing } from "../store/standing.ts";
import type { State } from "../store/state.ts";

export interface Selector {
  cwd: string;
  tag?: string;
  /** Selects only a run that this session drives. */
  session?: string;
  /** The session that is asking, whose run is preferred. */
  claudeSession?: string;
}

/** The run that a session's note names. Whether the session still drives it is for the run's state to say. */
export function boundRun(session: unknown): Run | undefined {
  const id = sessionId(session);
  const binding = id === undefined ? undefined : readArmed<Binding>(id, "run");
  return binding && existsSync(binding.gitDir) ? runAt(binding, binding.tag) : undefined;
}

/** The one run that is meant. Where several could be, those in `preferred` states come first. */
export async function selectRun(selector: Selector, preferred: State["state"][] = []): Promise<Run> {
  const runs = listRuns(await findRepository(selector.cwd));
  const tags = formatList(runs.map(({ tag }) => tag));
  const none = (cause: string): never => {
    const cure =
      runs.length > 0 ? `The runs here: ${tags}.` : "Start one with /deeploop, or `deeploop start --plan FILE`.";
    throw new DeeploopError("no_run", `${cause} ${cure}`);
  };
  const { tag, session, cwd, claudeSession } = selector;
  if (tag !== undefined) return runs.find((run) => run.tag === tag) ?? none(`There is no run "${tag}".`);
  const drivenBy = (id: string | undefined) => (run: Run) => sessionId(id) && stateOf(run)?.session_id === id;
  if (session !== undefined) {
    const driven = runs.filter(drivenBy(session));
    return driven.find((run) => run.tag === boundRun(session)?.tag) ?? driven[0] ?? none("That session has no run.");
  }
  const narrowings: ((run: Run) => unknown)[] = [
    (run) => within(run.dir, cwd),
    (run) => stateOf(run)?.state !== "merged",
    drivenBy(claudeSession),
    (run) => preferred.some((state) => state === stateOf(run)?.state),
  ];
  const [run, ...others] = narrowings.reduce((left, fits) => {
    const fitting = left.length > 1 ? left.filter(fits) : left;
    return fitting.length > 0 ? fitting : left;
  }, runs);
  if (others.length > 0) throw new DeeploopError("ambiguous", `Several runs fit: ${tags}. Choose one with --tag.`);
  return run ?? none("There is no run in this repository.");
}

/** A run with damaged records must not stand in the way of choosing another. */
function stateOf(run: Run): State | undefined {
  try {
    return readStanding(run).state;
  } catch {
    return undefined;
  }
}

export function withBaseline(standing: Standing): Standing & { digest: Digest } {
  const { digest, state } = standing;
  if (digest) return { ...standing, digest };
  const cure = `If its start was cut short, \`deeploop resume --tag ${state.tag}\` carries on.`;
  throw new DeeploopError("no_baseline", `"${state.tag}" has no baseline yet. ${cure}`);
}

const NEXT: Record<State["state"], string> = {
  running: "`deeploop finish` ends it.",
  paused: "`deeploop resume` carries it on, and `deeploop finish` ends it.",
  finished: "`deeploop merge` merges it, and `deeploop resume` extends it.",
  merged: "Start a new run to go further.",
};

export function assertState(state: State, ...allowed: State["state"][]): void {
  if (allowed.includes(state.state)) return;
  const why = state.reason ? `: ${state.reason}` : ".";
  throw new DeeploopError(`not_${allowed[0]}`, `"${state.tag}" is ${state.state}${why} ${NEXT[state.state]}`);
}
