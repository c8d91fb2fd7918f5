import { DeeploopError } from "../base/errors.ts";
import { holderOf, tryHold } from "../loop/perform.ts";
import { type Lock, poll } from "../store/lock.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";

/** Takes a run's lock for a driver. It waits for a measurement under way, and for a driver that is letting go. */
export async function takeOver(run: Run, onWait: () => void): Promise<{ id: string; lock: Lock }> {
  let told = false;
  const held = await poll(() => {
    const held = tryHold(run, { kind: "drive" });
    if (held) return held;
    if (holderOf(run)?.job.kind === "drive" && readStanding(run).state.state === "running") {
      const cure = `\`deeploop pause --tag ${run.tag}\` makes it let go.`;
      throw new DeeploopError("busy", `Another \`deeploop run\` is driving "${run.tag}". ${cure}`);
    }
    if (!told) onWait();
    told = true;
    return undefined;
  });
  return held as NonNullable<typeof held>;
}
