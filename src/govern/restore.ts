import { DeeploopError } from "../base/errors.ts";
import { resolve } from "../git/commits.ts";
import { putBack } from "./snapshots.ts";
import { type GovernedTask, saveTask } from "./tasks.ts";

export interface Restored {
  commit: string;
  /** Null for a snapshot that an earlier restore saved. */
  turn: number | null;
  /** The files that changed, and the snapshot of them from before; null if none did. */
  files: string[];
  saved: string | null;
}

const SHORTEST_HASH = 7;

/** Gives the checkout's files the content of a turn, by default the best, or of a snapshot that a restore saved. */
export async function restore(task: GovernedTask, which: string | undefined): Promise<Restored> {
  const wanted = which ?? String(task.best?.turn);
  const turn = task.turns.find((each) => String(each.turn) === wanted);
  const commit = turn?.commit ?? task.saved.find((hash) => wanted.length >= SHORTEST_HASH && hash.startsWith(wanted));
  if (!commit) {
    const cause = which === undefined ? "No turn has given a number, so none is best" : `There is no turn "${which}"`;
    throw new DeeploopError("no_turn", `${cause}. Name one from 0 to ${task.turns.length - 1}, or a saved commit.`);
  }
  if (!(await resolve(task.repository, `${commit}^{commit}`))) {
    const cause = `Git no longer has the snapshot ${commit.slice(0, 12)}: its ref under refs/deeploop-govern/ was deleted.`;
    throw new DeeploopError("no_turn", `${cause} Nothing was changed.`);
  }
  let saved: string | null = null;
  const files = await putBack(task, commit, `saved-${task.saved.length + 1}`, (kept) => {
    saved = kept;
    saveTask({ ...task, saved: [...task.saved, kept] });
  });
  return { commit, turn: turn?.turn ?? null, files, saved };
}
