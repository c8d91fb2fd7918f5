import { oneLine } from "../../base/format.ts";
import { hiddenCode, newlyCovered } from "../../evals/scrutiny/coverage.ts";
import { type Mutant, mutantsOf } from "../../evals/scrutiny/mutants.ts";
import type { Additions, Objection } from "../../evals/scrutiny/objection.ts";
import { textsOf, treeFiles } from "../../evals/tree.ts";
import type { Coverage } from "../../evals/types.ts";
import { rewrite } from "../../git/rewrite.ts";
import { Breakdown, type Pair } from "../pair.ts";
import { suiteOnAnchor } from "./suites.ts";

const MOST_MUTANTS = 7;

type Placed = Mutant & { path: string };

/** Objects to coverage that rose because code was hidden, or through tests that would not notice a fault. */
export async function checkCoverage(pair: Pair, additions: Additions): Promise<Objection | undefined> {
  const { coverage: before = {} } = await suiteOnAnchor(pair, "metric", pair.engine.plan.metric);
  const { coverage: after = {}, seconds } = await pair.latest("metric", "candidate");
  const changed = pair.evidence.details.files.map(({ path }) => path);
  return (
    hiddenCode(before, after, additions, changed) ?? survivors(pair, await chooseMutants(pair, before, after), seconds)
  );
}

/** Evenly spread, so that one good test cannot carry several empty ones. */
async function chooseMutants(pair: Pair, before: Coverage, after: Coverage): Promise<Placed[]> {
  const { root } = pair.engine.run;
  const linesOf = (path: string): number[] => (after[path] ? newlyCovered(before[path], after[path]) : []);
  const files = (await treeFiles(root, pair.commits.candidate)).filter(({ path }) => linesOf(path).length > 0);
  const all: Placed[] = [];
  for (const [path, source] of await textsOf(root, files)) {
    for (const mutant of await mutantsOf(path, source, linesOf(path))) all.push({ ...mutant, path });
  }
  const count = Math.min(MOST_MUTANTS, all.length);
  return Array.from({ length: count }, (_, index) => all[Math.floor(((index + 0.5) * all.length) / count)] as Placed);
}

/** Some faults change nothing that a test could see, so a third of them may go unnoticed. */
async function survivors(pair: Pair, mutants: Placed[], seconds: number): Promise<Objection | undefined> {
  const { engine, commits, evidence } = pair;
  const missed: string[] = [];
  let tried = 0;
  for (const { path, line, from, to, source } of mutants) {
    if (tried - missed.length >= (2 * mutants.length) / 3) return undefined;
    engine.progress(`Checking that the new tests notice a fault at ${path}:${line}`);
    const commit = await rewrite(engine.run, commits.candidate, new Map([[path, source]]));
    const result = await pair
      .aside({ anchor: commits.candidate, candidate: commit }, seconds)
      .attempt("metric", "candidate");
    if (result instanceof Breakdown && result.step === "build") continue;
    tried++;
    const fault = `${path}:${line} with \`${oneLine(from, 50)}\` changed to \`${oneLine(to, 50)}\``;
    evidence.write(`Mutant ${fault}`, result instanceof Breakdown ? `Caught: ${result.message}` : "Not caught");
    if (!(result instanceof Breakdown)) missed.push(fault);
  }
  if (missed.length <= tried / 3) return undefined;
  const reason = `The tests still pass with ${missed.length} of ${tried} faults in the lines that they newly cover: ${missed.slice(0, 3).join("; ")}. Assert what that code does.`;
  return { code: "weak_tests", reason };
}
