import { join } from "node:path";
import type { EvalSpec } from "../../evals/schema.ts";
import type { Objection } from "../../evals/scrutiny/objection.ts";
import { lostTests } from "../../evals/scrutiny/tracking.ts";
import type { Observed } from "../../evals/types.ts";
import { readNote, writeNote } from "../../store/files.ts";
import type { Step } from "../bench.ts";
import { freshSeed, type Pair } from "../pair.ts";

type Suite = Pick<Observed, "tests" | "coverage">;

/** What a test suite showed on the anchor. It is remembered, so that an experiment runs the suite only once. */
export async function suiteOnAnchor(pair: Pair, step: Step, spec: EvalSpec): Promise<Suite> {
  const file = join(pair.engine.run.mirror, `suite-${step}.json`);
  const key = JSON.stringify([pair.commits.anchor, pair.engine.loaded.method, spec]);
  const known = readNote<{ key: string; suite: Suite }>(file);
  if (known?.key === key) return known.suite;
  const { tests, coverage } = await pair.latest(step, "anchor");
  writeNote(file, { key, suite: { tests, coverage } });
  return { tests, coverage };
}

/** Objects if the candidate loses a test by name. */
export async function trackTests(pair: Pair, step: Step, spec: EvalSpec): Promise<Objection | undefined> {
  const { tests } = await pair.latest(step, "candidate");
  if (!tests || !lostTests((await suiteOnAnchor(pair, step, spec)).tests ?? {}, tests)) return undefined;
  // Names may hold the seed, and a test may be flaky, so a loss counts only if it shows side by side.
  const request = { sides: ["anchor" as const, "candidate" as const], swapped: false, seed: freshSeed() };
  const [before, after] = await pair.observe(step, request);
  return lostTests(before?.tests ?? {}, after?.tests ?? {});
}
