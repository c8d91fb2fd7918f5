import { randomInt } from "node:crypto";
import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { observe } from "../../src/evals/observe.ts";
import { loadPlan } from "../../src/plan/load.ts";
import { trespass } from "../../src/plan/scope.ts";
import { git } from "./repository.ts";

/** The usual loop: every patch is tried, and kept if its guards pass and one sample beats the stored best. */
export async function oneSample({ repo, patches }) {
  const { plan } = loadPlan(join(repo, "plan.json"));
  const base = git(repo, "rev-parse", "HEAD");
  const run = (spec) => {
    const env = { DEEPLOOP_SEED: String(randomInt(1, 2 ** 31)), TMPDIR: mkdtempSync(join(repo, "../tmp-")) };
    return observe(spec, { cwd: repo, commit: git(repo, "rev-parse", "HEAD"), base, env });
  };
  const sample = async () => {
    if (trespass(plan, git(repo, "diff", "--name-only", "HEAD~").split("\n"))) return undefined;
    for (const guard of plan.guards) {
      const { ok, value } = await run(guard);
      if (!ok || value > (guard.max ?? Infinity)) return undefined;
    }
    return (await run(plan.metric)).value;
  };

  const { value: baseline } = await run(plan.metric);
  let [best, experiments, keeps] = [baseline, 0, 0];
  for (const name of readdirSync(patches).sort()) {
    try {
      git(repo, "apply", "--index", "-C1", join(patches, name));
    } catch {
      continue;
    }
    git(repo, "commit", "--quiet", "--message", name);
    experiments++;
    const value = await sample();
    if (plan.metric.direction === "lower" ? value < best : value > best) [best, keeps] = [value, keeps + 1];
    else git(repo, "reset", "--quiet", "--hard", "HEAD~");
  }
  return { base, anchor: git(repo, "rev-parse", "HEAD"), baseline, final: best, experiments, keeps, dollars: 0 };
}
