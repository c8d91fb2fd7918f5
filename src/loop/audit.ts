import { formatList } from "../base/format.ts";
import { exposedEval } from "../evals/audit/exposure.ts";
import { runnerWarning } from "../evals/audit/runners.ts";
import { measuresCoverage } from "../evals/modes.ts";
import { commandsOf, type EvalSpec, isVoted } from "../evals/schema.ts";
import type { Observed } from "../evals/types.ts";
import type { Plan } from "../plan/schema.ts";
import type { Step } from "./bench.ts";
import type { Pair } from "./pair.ts";
import { probeSteadiness, probeStrength } from "./probes/guards.ts";
import { PROBE_SEED, probeReach } from "./probes/reach.ts";
import { readScope, type Scope } from "./probes/scope.ts";

/** Something about the plan that Claude should mend or the user should know. */
export interface AuditFinding {
  code: string;
  message: string;
}

/** Checks a plan before its baseline; both sides of `pair` hold that commit. Throws if the run may not start. */
export async function audit(pair: Pair): Promise<AuditFinding[]> {
  const first = await pair.latest("metric", "anchor", PROBE_SEED);
  const scope = await readScope(pair);
  const findings = [...(await probeSteadiness(pair)), ...(await probeReach(pair, scope, first))];
  await tryJudges(pair);
  findings.push(...(await probeStrength(pair, scope)), ...exposure(pair.engine.plan, scope, first));
  const message = runnerWarning(pair.engine.run.root, scope.packageScripts);
  return message ? [...findings, { code: "test_runner", message }] : findings;
}

/** A judge that cannot be reached is better found now than after the first experiment. */
async function tryJudges(pair: Pair): Promise<void> {
  const { metric, guards } = pair.engine.plan;
  const evals: [Step, EvalSpec][] = [["metric", metric], ...guards.entries()];
  for (const [step, spec] of evals) {
    if (!isVoted(spec) || spec.mode === "user") continue;
    const { vote } = await import("./votes/judge.ts");
    const { exhibit = "" } = await pair.latest(step, "anchor");
    await vote(
      pair,
      step,
      spec,
      { anchor: exhibit, candidate: exhibit },
      { sides: [], swapped: false, seed: PROBE_SEED },
    );
  }
}

function exposure({ metric, guards }: Plan, { paths, packageScripts }: Scope, first: Observed): AuditFinding[] {
  const commands = [metric, ...guards].flatMap(commandsOf);
  const exposed = exposedEval(paths, commands, packageScripts, measuresCoverage(metric));
  const measured = measuresCoverage(metric) ? paths.filter((path) => first.coverage?.[path]) : [];
  const findings = [
    exposed.length > 0 &&
      `The scope can edit its own eval: ${formatList(exposed)}. List those under "protect", or if they must change, read their diff before you merge.`,
    measured.length > 0 &&
      `The scope holds files whose coverage is counted (${formatList(measured)}), so adding or deleting lines there moves it. Make the tests the scope, and name the code in "paths".`,
  ];
  return findings.flatMap((message) => (message ? { code: "editable_eval", message } : []));
}
