import { type Drive, drive } from "../../../agents/drive.ts";
import { takeOver } from "../../../agents/take-over.ts";
import { pauseRun } from "../../../loop/control.ts";
import { removeRun } from "../../../loop/remove.ts";
import { resumeRun } from "../../../loop/resume.ts";
import { rememberSearchPath } from "../../../loop/search-path.ts";
import { statusOf } from "../../../loop/status.ts";
import { renderSummary } from "../../../loop/summary.ts";
import type { Run } from "../../../store/run.ts";
import { readStanding } from "../../../store/standing.ts";
import type { Party } from "../../../workers/party.ts";
import type { Output } from "../../command.ts";
import { interruptibly } from "./interruption.ts";
import { openView } from "./view.ts";

export interface Conduct extends Pick<Drive, "lanes"> {
  /** The run was made for this. If it gets no baseline, it is removed. */
  fresh: boolean;
  /** Called once the run is ours. */
  agent(): Drive["agent"];
  /** The Redis whose workers take the measurements. */
  party?: Party;
}

/** Takes a run, drives it in view of the user until it ends or is paused, and says where it stands. */
export async function conduct(run: Run, { fresh, agent, lanes, party }: Conduct): Promise<Output> {
  const view = await openView(run);
  const { id, lock } = await takeOver(run, () => view.say("Waiting for the measurement under way"));
  const fleet = party && new (await import("../../../workers/fleet.ts")).Fleet(party, run, view.say);
  try {
    const apart = readStanding(run).state.session_id !== null;
    if (!fresh) resumeRun(run, { session: null });
    rememberSearchPath(run);
    await interruptibly((signal) => {
      signal.addEventListener("abort", () => pauseRun(run, "user", "It was interrupted."));
      return drive(run, id, {
        agent: agent(),
        lanes,
        apart,
        audience: view,
        signal,
        bench: (errand) => fleet?.bench(errand),
      });
    });
  } catch (error) {
    if (fresh && !readStanding(run).digest) await removeRun(run);
    throw error;
  } finally {
    view.close();
    lock.release();
    await fleet?.close();
  }

  const status = statusOf(run);
  if (status.state !== "paused") return { json: status, text: `\n${renderSummary(run)}` };
  const text = `"${run.tag}" is paused. ${status.reason}\n\`deeploop run --tag ${run.tag}\`, with the same options, carries it on.`;
  if (status.code === "user") return { json: status, text };
  return { json: { ...status, error: { code: status.code, message: status.reason } }, text, exitCode: 1 };
}
