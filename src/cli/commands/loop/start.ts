import { resolve } from "node:path";
import { formatValue } from "../../../base/format.ts";
import { hooksWarning } from "../../../claude/presence.ts";
import { findRepository } from "../../../git/repository.ts";
import { renderBrief } from "../../../loop/brief.ts";
import { createRun } from "../../../loop/create.ts";
import { unwrap } from "../../../loop/perform.ts";
import { preflight } from "../../../loop/preflight.ts";
import { withBaseline } from "../../../loop/select.ts";
import { planConsent } from "../../../plan/describe.ts";
import { loadPlan } from "../../../plan/load.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import { readRow } from "../../../store/ledger.ts";
import { sessionId } from "../../../store/sessions.ts";
import { readStanding, releaseSession } from "../../../store/standing.ts";
import type { Invocation, Output } from "../../command.ts";
import { grantPlan } from "./grant.ts";
import { stillMeasuring, waitFor } from "./waiting.ts";

type Start = Invocation<{ plan: string; tag?: string; session?: string }>;

export async function consent({ cwd, options }: Start): Promise<ConsentRequest | undefined> {
  return planConsent("start", loadPlan(resolve(cwd, options.plan)), (await findRepository(cwd)).root);
}

export async function run(invocation: Start): Promise<Output> {
  const { cwd, options, claudeSession } = invocation;
  const repository = await findRepository(cwd);
  const loaded = loadPlan(resolve(cwd, options.plan));
  const { head, uncommitted, warnings } = await preflight(repository, loaded);
  grantPlan(invocation, loaded, repository.root);
  const session = sessionId(options.session ?? claudeSession);
  warnings.push(...[hooksWarning(session)].filter((warning) => warning !== undefined));
  const run = await createRun(repository, loaded, { head, tag: options.tag, session });
  const outcome = await waitFor(run, { kind: "start" }, invocation);
  if (!outcome) {
    const measuring = stillMeasuring(run);
    return { ...measuring, text: [...warnings, measuring.text].join("\n") };
  }
  if (outcome.error && outcome.error.code !== "runner_died") releaseSession(run, session ?? null);
  const { findings } = unwrap(outcome);

  const { digest } = withBaseline(readStanding(run));
  const { tag, worktree, branch } = run;
  const { reason } = readRow(run, 0);
  const next = `Edit files in ${worktree}, then run \`deeploop try '<hypothesis>'\`.`;
  const baseline = `Started "${tag}" on ${branch}. Baseline: ${loaded.plan.metric.name} ${formatValue(digest.best)}.`;
  return {
    json: {
      tag,
      worktree,
      branch,
      baseline: digest.best,
      reason,
      session_id: session ?? null,
      uncommitted,
      warnings,
      findings,
    },
    text: [
      baseline,
      reason,
      ...(findings.length > 0 ? [] : ["The audit of the eval found no fault."]),
      ...warnings,
      "",
      session ? renderBrief(run) : next,
    ].join("\n"),
  };
}
