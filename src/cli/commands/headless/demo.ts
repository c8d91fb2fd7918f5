import { cpSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quote } from "shell-quote";
import { patchAgent, readPatches } from "../../../agents/patches.ts";
import { packageRoot } from "../../../base/package.ts";
import { commitTree, updateRef } from "../../../git/commits.ts";
import { git } from "../../../git/git.ts";
import { findRepository } from "../../../git/repository.ts";
import { createRun } from "../../../loop/create.ts";
import { preflight } from "../../../loop/preflight.ts";
import { approve } from "../../../plan/approval.ts";
import { describePlan } from "../../../plan/describe.ts";
import { loadPlan } from "../../../plan/load.ts";
import type { Output } from "../../command.ts";
import { conduct } from "./conduct.ts";

const EXAMPLE = join(packageRoot, "examples", "search");

export async function run(): Promise<Output> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "deeploop-demo-")));
  cpSync(EXAMPLE, root, { recursive: true });
  await git(root, ["init", "--quiet", "--initial-branch=main"]);
  await git(root, ["add", "--all", "--force"]);
  await updateRef(root, "HEAD", await commitTree(root, await git(root, ["write-tree"]), [], "A small search library"));

  const [repository, loaded] = [await findRepository(root), loadPlan(join(root, "plan.json"))];
  process.stderr.write(
    `A whole deeploop run, on a copy of examples/search.\n${describePlan(loaded)}\n` +
      "Recorded patches stand in for the model. Every measurement and every verdict is real.\n\n",
  );
  const { head } = await preflight(repository, loaded);
  approve({ repository: root, hash: loaded.hash });
  const run = await createRun(repository, loaded, { head, tag: "demo" });
  const patches = readPatches(join(root, "patches"));
  const output = await conduct(run, { fresh: true, lanes: 1, agent: () => patchAgent(run, patches) });

  const deeploop = quote([join(packageRoot, "bin", "deeploop")]);
  const next = [
    `The run is in ${root}, a temporary folder. To look around:`,
    `  cd ${quote([root])}`,
    `  ${deeploop} dashboard   # every experiment, in the browser`,
    `  ${deeploop} report      # the same as one HTML file, and Markdown`,
  ];
  const json = { ...(output.json as object), repository: root, model: "recorded patches" };
  return { ...output, json, text: [output.text.trimEnd(), "", ...next].join("\n") };
}
