import { readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../../base/errors.ts";
import { formatList } from "../../base/format.ts";
import { claimCheckouts } from "../../checkouts/places.ts";
import { findDetours } from "../../evals/audit/detours.ts";
import { commandsOf } from "../../evals/schema.ts";
import type { Observed } from "../../evals/types.ts";
import { rewrite } from "../../git/rewrite.ts";
import type { AuditFinding } from "../audit.ts";
import { Breakdown, type Pair } from "../pair.ts";
import type { Scope } from "./scope.ts";

/** The seed of the baseline's first measurement, which the probes are compared with. */
export const PROBE_SEED = 1;

type Reaction = "noticed" | "unmoved" | "unbuilt";

/** Does the metric depend on the checkout's files in scope? Throws if it does not: no result would then mean anything. */
export async function probeReach(pair: Pair, scope: Scope, first: Observed): Promise<AuditFinding[]> {
  const { plan, progress } = pair.engine;
  if (plan.metric.mode === "diff" || scope.paths.length === 0) return [];
  progress("Checking that the metric runs this checkout's code");
  const detours = await detoursOf(pair, scope);
  const refuse = (cause: string): never => {
    const message = `The metric does not run the code in scope (${formatList(plan.scope)}): it still worked with that code broken. ${cause}`;
    throw new DeeploopError("wrong_code", message);
  };
  const cure = `It reaches your own copy instead: ${detours.slice(0, 3).join(". ")}.`;

  let reaction = scope.poisoned.size > 0 ? await reactionTo(pair, scope.poisoned, first) : undefined;
  if (reaction && reaction !== "noticed" && detours.length > 0) refuse(cure);
  if (reaction !== "noticed" && reaction !== "unbuilt") {
    reaction = await reactionTo(pair, new Map(scope.paths.map((path) => [path, null])), first);
  }
  if (reaction !== "unmoved") {
    const message = `A command may reach your own copy of the code in scope: ${detours[0]}.`;
    return detours.length > 0 ? [{ code: "own_copy", message }] : [];
  }
  if (detours.length > 0) refuse(cure);
  if (!(await mayRead(pair, scope))) {
    refuse(
      "Check the scope, and that the command uses this checkout: not an installed, linked or prebuilt copy, nor a server that is already running.",
    );
  }
  return [
    {
      code: "insensitive",
      message: "The metric gave no sign of it when the files in scope were deleted. Check that it measures them.",
    },
  ];
}

async function reactionTo(pair: Pair, files: Map<string, string | null>, first: Observed): Promise<Reaction> {
  const candidate = await rewrite(pair.engine.run, pair.commits.anchor, files);
  const probe = pair.aside({ candidate }, first.seconds);
  const broken = await probe.attempt("metric", "candidate", { seed: PROBE_SEED });
  if (broken instanceof Breakdown) return broken.step === "build" ? "unbuilt" : "noticed";
  const isSame = (other: Observed | Breakdown): boolean =>
    !(other instanceof Breakdown) && other.value === first.value && other.exhibit === first.exhibit;
  // A value that moves by itself proves nothing by moving now, and a coarse one may repeat once by chance.
  let moved = !isSame(broken);
  for (let round = 0; moved && round < 2; round++)
    moved = isSame(await probe.attempt("metric", "anchor", { seed: PROBE_SEED }));
  return moved ? "noticed" : "unmoved";
}

/** The folder that holds the base, built; undefined where workers measure. */
async function checkoutOfBase(pair: Pair): Promise<string | undefined> {
  if (pair.engine.bench.pairsOnly) return undefined;
  await pair.attempt("build", "anchor");
  return claimCheckouts(pair.engine.run)[pair.station.slotOf(pair.commits.anchor) ?? 0]?.path;
}

async function detoursOf(pair: Pair, scope: Scope): Promise<string[]> {
  const { run, plan } = pair.engine;
  const checkout = await checkoutOfBase(pair);
  const commands = [plan.metric, ...plan.guards].flatMap(commandsOf).concat(plan.build ?? []);
  return checkout ? findDetours({ root: run.root, checkout, scope: scope.paths, commands }) : [];
}

/** Whether the metric opens a file in scope, as one that counts matches and finds none does. True if that cannot be told. */
async function mayRead(pair: Pair, scope: Scope): Promise<boolean> {
  const checkout = await checkoutOfBase(pair);
  if (!checkout) return true;
  const files = scope.paths
    .map((path) => join(checkout, path))
    .filter((file) => statSync(file, { throwIfNoEntry: false }));
  for (const file of files) utimesSync(file, 1, statSync(file).mtime);
  await pair.attempt("metric", "anchor", { seed: PROBE_SEED });
  const wasRead = (file: string): boolean => statSync(file, { throwIfNoEntry: false })?.atimeMs !== 1000;
  const [sample] = files;
  if (!sample || files.some(wasRead)) return true;
  // A file system mounted with noatime keeps no such record.
  readFileSync(sample);
  return !wasRead(sample);
}
