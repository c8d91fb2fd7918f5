import { selectRun } from "../../../loop/select.ts";
import type { Run } from "../../../store/run.ts";
import type { State } from "../../../store/state.ts";
import type { Invocation } from "../../command.ts";

export interface Selection {
  tag?: string;
  session?: string;
}

/** The run that a command means. */
export function selected(
  { cwd, claudeSession, options }: Invocation<Selection>,
  ...preferred: State["state"][]
): Promise<Run> {
  return selectRun({ cwd, claudeSession, tag: options.tag, session: options.session }, preferred);
}
