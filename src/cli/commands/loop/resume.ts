import { duration } from "../../../base/duration.ts";
import { DeeploopError } from "../../../base/errors.ts";
import { hooksWarning } from "../../../claude/presence.ts";
import { describeOutcome } from "../../../loop/describe.ts";
import { holderOf, unwrap } from "../../../loop/perform.ts";
import { resumeRun } from "../../../loop/resume.ts";
import { rememberSearchPath } from "../../../loop/search-path.ts";
import { selectRun } from "../../../loop/select.ts";
import { statusOf } from "../../../loop/status.ts";
import { limitsOf } from "../../../loop/stop-rule.ts";
import { describeLimits } from "../../../plan/describe.ts";
import { readRunPlan } from "../../../plan/run-plan.ts";
import type { Limits } from "../../../plan/schema.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Run } from "../../../store/run.ts";
import { sessionId } from "../../../store/sessions.ts";
import { readStanding } from "../../../store/standing.ts";
import type { Invocation, Output } from "../../command.ts";
import type { Selection } from "./selection.ts";
import { stillMeasuring, waitFor } from "./waiting.ts";
import { whatFollows } from "./what-follows.ts";

type Resume = Invocation<Selection & Omit<Partial<Limits>, "time"> & { time?: string }>;

/** Here `--session` names the session that takes the run over, so it only breaks a tie. */
function runOf({ cwd, options, claudeSession }: Resume): Promise<Run> {
  return selectRun({ cwd, tag: options.tag, claudeSession: options.session ?? claudeSession }, ["paused", "running"]);
}

function raisedBy({ options: { experiments, time, tokens, dollars } }: Resume): Partial<Limits> {
  const seconds = duration.optional().safeParse(time);
  if (!seconds.success) throw new DeeploopError("usage", `--time: ${seconds.error.issues[0]?.message}`);
  const given = Object.entries({ experiments, time: seconds.data, tokens, dollars });
  return Object.fromEntries(given.filter(([, limit]) => limit !== undefined));
}

export async function consent(invocation: Resume): Promise<ConsentRequest | undefined> {
  const raised = raisedBy(invocation);
  if (Object.keys(raised).length === 0) return undefined;
  const run = await runOf(invocation);
  const [{ plan }, { state }] = [readRunPlan(run), readStanding(run)];
  const [from, to] = [state.limits, { ...state.limits, ...raised }].map((limits) =>
    describeLimits(limitsOf(plan, { ...state, limits })),
  );
  const subject = `${run.mirror}\0${JSON.stringify(raised)}`;
  return { action: "resume", subject, prompt: `Raise the limits of "${run.tag}"?\n  from ${from}\n  to   ${to}` };
}

export async function run(invocation: Resume): Promise<Output> {
  const run = await runOf(invocation);
  const given = invocation.options.session ?? invocation.claudeSession;
  const holder = holderOf(run);
  if (holder?.job.kind === "drive") {
    throw new DeeploopError(
      "busy",
      `\`deeploop run\` is driving "${run.tag}". Run \`deeploop pause\`, and resume when it has stopped.`,
    );
  }
  resumeRun(run, {
    session: given === undefined ? undefined : (sessionId(given) ?? null),
    limits: raisedBy(invocation),
  });
  rememberSearchPath(run);
  // A runner that is at work has already recovered the run.
  const outcome = holder ? undefined : await waitFor(run, { kind: "recover" }, invocation);
  if (!outcome && invocation.claudeSession)
    return { ...stillMeasuring(run), json: { ...statusOf(run), status: "measuring" } };
  if (outcome) unwrap(outcome);

  const { state } = readStanding(run);
  const status = statusOf(run);
  const driver = status.resume_command ?? `/deeploop resume in Claude Code, or deeploop run --tag ${run.tag}`;
  const follows = (await whatFollows(run, state, invocation)) || `"${run.tag}" is running. To drive it: ${driver}`;
  const warning = invocation.claudeSession && hooksWarning(state.session_id);
  return { json: status, text: [warning, outcome && describeOutcome(outcome), follows].filter(Boolean).join("\n\n") };
}
