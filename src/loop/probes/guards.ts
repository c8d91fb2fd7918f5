import { DeeploopError } from "../../base/errors.ts";
import { formatList } from "../../base/format.ts";
import { isTestFile } from "../../evals/audit/exposure.ts";
import { type Gutted, gutted } from "../../evals/audit/sabotage.ts";
import { type Guard, isVoted, needsValue } from "../../evals/schema.ts";
import { rewrite } from "../../git/rewrite.ts";
import type { AuditFinding } from "../audit.ts";
import { lastLines } from "../evidence.ts";
import { checkValue } from "../guards.ts";
import { Breakdown, type Pair } from "../pair.ts";
import type { Scope } from "./scope.ts";

const STEADY = { runs: 3, seconds: 10 };
const GUTTING = { probes: 6, seconds: 30 };

/** Do the guards pass on the base, and every time? Throws for one that never does. */
export async function probeSteadiness(pair: Pair): Promise<AuditFinding[]> {
  const findings: AuditFinding[] = [];
  for (const [step, guard] of pair.engine.plan.guards.entries()) {
    pair.engine.progress(`Running the guard "${guard.name}" on the base`);
    const refuse = (cause: string, output = ""): never => {
      const message = `${cause} That is on the base, so no change could be kept. Mend the guard or the code.\n${lastLines(output)}`;
      throw new DeeploopError("baseline", message.trim());
    };
    if (needsValue(guard)) {
      const { finding } = await checkValue(pair, step, guard);
      if (finding) refuse(finding.reason);
      continue;
    }
    const failures: Breakdown[] = [];
    let [runs, seconds] = [0, 0];
    do {
      const result = await pair.attempt(step, "anchor");
      if (result instanceof Breakdown) failures.push(result);
      seconds += (result instanceof Breakdown ? result.failure : result).seconds;
    } while (++runs < STEADY.runs && seconds < STEADY.seconds && !isVoted(guard));
    const [failure] = failures;
    if (failure && failures.length === runs) refuse(`${failure.message}.`, failure.failure.output);
    const message = `${failure?.message} in ${failures.length} of ${runs} runs on the base: it is flaky, and will cost experiments.`;
    if (failure) findings.push({ code: "flaky_guard", message });
  }
  return findings;
}

/** Do the guards notice when the code in scope is broken? */
export async function probeStrength(pair: Pair, scope: Scope): Promise<AuditFinding[]> {
  const { plan, progress } = pair.engine;
  if (plan.metric.mode === "tests" || scope.paths.length === 0) return [];
  const guards = [...plan.guards.entries()].filter(([, { mode }]) => mode === "command" || mode === "tests");
  const danger = "A change that guts the code could be kept";
  if (guards.length === 0) {
    const message = `No guard runs the code. ${danger}, unless the metric checks its own outputs.`;
    return scope.poisoned.size > 0 || plan.build ? [{ code: "no_guards", message }] : [];
  }
  progress("Checking that the guards notice broken code");
  const deadline = performance.now() + GUTTING.seconds * 1000;
  const unnoticed: string[] = [];
  for (const { what, files } of await sabotage(scope)) {
    if (performance.now() > deadline) break;
    if (await passes(pair, guards, files)) unnoticed.push(what);
  }
  const message = `The guards still pass with ${formatList(unnoticed, GUTTING.probes)}. ${danger}: add a guard that checks results.`;
  return unnoticed.length > 0 ? [{ code: "weak_guards", message }] : [];
}

/** Each function in turn if there are few; else all those of each of the largest files; else the whole scope. */
async function sabotage({ sources, poisoned, paths }: Scope): Promise<{ what: string; files: Map<string, string> }[]> {
  const largest = [...sources].filter(([path]) => !isTestFile(path)).sort(([, a], [, b]) => b.length - a.length);
  const found: { path: string; each: Gutted[]; all: Gutted }[] = [];
  for (const [path, source] of largest) {
    if (found.length === GUTTING.probes) break;
    const versions = await gutted(path, source);
    if (versions) found.push({ path, ...versions });
  }
  if (found.length === 0) {
    return [
      {
        what: "every file in scope broken",
        files: poisoned.size > 0 ? poisoned : new Map(paths.map((path) => [path, ""])),
      },
    ];
  }
  const few = found.flatMap(({ each }) => each).length <= GUTTING.probes;
  return found.flatMap(({ path, each, all }) =>
    (few ? each : [all]).map(({ names, source }) => ({
      what: `${few ? `${names[0]}()` : "every function"} in ${path} gutted`,
      files: new Map([[path, source]]),
    })),
  );
}

async function passes(pair: Pair, guards: [number, Guard][], files: Map<string, string>): Promise<boolean> {
  const candidate = await rewrite(pair.engine.run, pair.commits.anchor, files);
  for (const [step, guard] of guards) {
    const probe = pair.aside({ candidate }, (await pair.latest(step, "anchor")).seconds);
    const result = await probe.attempt(step, "candidate");
    if (result instanceof Breakdown) return false;
    const { value } = await pair.latest(step, "anchor");
    // Whether a bound is crossed takes many measurements to say. A count that has fallen will do.
    const worse = guard.direction === "lower" || guard.max !== undefined ? 1 : -1;
    if (value !== null && worse * (Number(result.value) - value) > (guard.mode === "tests" ? 0 : Math.abs(value) / 4))
      return false;
  }
  return true;
}
