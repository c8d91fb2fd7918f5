import { resolve } from "node:path";
import { findRepository } from "../../../git/repository.ts";
import { preflight } from "../../../loop/preflight.ts";
import { denial } from "../../../plan/approval.ts";
import { describePlan } from "../../../plan/describe.ts";
import { loadPlan } from "../../../plan/load.ts";
import type { Invocation, Output } from "../../command.ts";

export async function run({ cwd, options }: Invocation<{ plan: string }>): Promise<Output> {
  const repository = await findRepository(cwd);
  const loaded = loadPlan(resolve(cwd, options.plan));
  const { warnings } = await preflight(repository, loaded);
  const approved = denial({ repository: repository.root, hash: loaded.hash }) === undefined;
  const next = `\`deeploop start --plan ${options.plan}\` ${approved ? "runs it" : "asks for approval, then runs it"}.`;
  const text = ["The plan is well formed.", describePlan(loaded), ...warnings, next].join("\n");
  return { json: { ok: true, approved, hash: loaded.hash, warnings, plan: loaded.plan }, text };
}
