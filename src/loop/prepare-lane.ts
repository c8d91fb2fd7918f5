import { DeeploopError } from "../base/errors.ts";
import { setUp, setupKey } from "../checkouts/setup.ts";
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
  const result = await asDeeploop(lane, () => setUp(lane.path, run.root, plan, signal));
  if (!result.ok) {
    throw new DeeploopError("setup", `Set-up (${plan.setup}) ${result.reason}.\n${lastLines(result.output)}`);
  }
  lane.remember({ setup });
}

/**
 * Runs a command in a lane without its traces counting as edits: new files are noted, and tracked files that it alone
 * changed are put back. Paths that `isEdit` matches are left to count.
 */
export async function asDeeploop<T>(
  lane: Lane,
  work: () => Promise<T>,
  isEdit: (path: string, tracked: boolean) => boolean = () => false,
): Promise<T> {
  const before = await lane.differences();
  const earlier = new Set([before.changed, before.untracked, before.ignored].flat());
  try {
    return await work();
  } finally {
    const after = await lane.differences();
    const made = after.untracked.filter((path) => !earlier.has(path) && !isEdit(path, false));
    const ignored = after.ignored.filter((path) => !earlier.has(path));
    await lane.restore(after.changed.filter((path) => !earlier.has(path) && !isEdit(path, true)));
    const { note } = lane;
    lane.remember({ made: [...note.made, ...made], ignored: [...note.ignored, ...ignored] });
  }
}
