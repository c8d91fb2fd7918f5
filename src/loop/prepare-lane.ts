import { DeeploopError } from "../base/errors.ts";
import { stampOf } from "../checkouts/inventory.ts";
import { setUp, setupKey } from "../checkouts/setup.ts";
import { editable } from "../plan/scope.ts";
import type { Engine } from "./engine.ts";
import { lastLines } from "./evidence.ts";
import type { Lane } from "./lane.ts";

/** Makes a lane ready for edits: there at all, and set up for the lockfiles that it holds. */
export async function prepareLane(engine: Engine, lane: Lane, anchor: string): Promise<void> {
  const { plan, run, progress, signal } = engine;
  await lane.open(anchor);
  const setup = await setupKey(lane.worktree, plan);
  if (lane.note.setup === setup) return;
  if (plan.setup) progress("Running set-up in the worktree");
  const own = (paths: string[]): void => lane.remember({ own: [...new Set([...lane.note.own, ...paths])] });
  own(plan.bring);
  lane.remember({ setup: lane.note.setup ?? "" });
  const seen = new Set(lane.note.ignored);
  // Set-up can take minutes, in which someone may have begun to edit.
  const result = await asDeeploop(lane, () => setUp(lane.worktree, run.root, plan, signal), {
    mayBeEdit: editable(plan),
  });
  own(lane.note.ignored.filter((path) => !seen.has(path)).map((path) => path.replace(/\/$/, "")));
  if (!result.ok) {
    throw new DeeploopError("setup", `Set-up (${plan.setup}) ${result.reason}.\n${lastLines(result.output)}`);
  }
  lane.remember({ setup });
}

interface Exceptions {
  /** Paths whose changes are left to count as edits. */
  isEdit?(path: string, tracked: boolean): boolean;
  /** Tracked paths that are saved to a ref before they are put back. */
  mayBeEdit?(path: string): boolean;
}

/** Runs a command in a lane without its traces counting as edits: new files are noted, and tracked ones put back. */
export async function asDeeploop<T>(
  lane: Lane,
  work: () => Promise<T>,
  { isEdit = () => false, mayBeEdit = () => false }: Exceptions,
): Promise<T> {
  const before = await lane.differences();
  const earlier = new Set([before.changed, before.untracked, before.ignored].flat());
  try {
    return await work();
  } finally {
    const after = await lane.differences();
    const made = after.untracked.filter((path) => !earlier.has(path) && !isEdit(path, false));
    const ignored = after.ignored.filter((path) => !earlier.has(path));
    await lane.restore(
      after.changed.filter((path) => !earlier.has(path) && !isEdit(path, true)),
      mayBeEdit,
    );
    const { note } = lane;
    const traces = Object.fromEntries(made.map((path) => [path, stampOf(lane.worktree, path)]));
    lane.remember({ traces: { ...note.traces, ...traces }, ignored: [...note.ignored, ...ignored] });
  }
}
