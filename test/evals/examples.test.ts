import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, sandbox } from "../support/sandbox.ts";

// The search example is timed, so the demo's test runs it.
test.each([
  ["auth-coverage", ["better", "weak_tests", "scope", "better", "better"]],
  ["system-prompt", ["better", "no_gain", "copied_inputs", "better", "better"]],
])("examples/%s passes its audit and runs to its target", async (name, codes) => {
  const box = sandbox();
  const example = join(root, "examples", name);
  cpSync(example, box.repo, { recursive: true });
  box.git("add", "--all");
  box.git("commit", "--message=Add the example");
  const { worktree, findings, error } = await box.json(["start", "--plan", "plan.json", "--yes"]);
  expect(error ?? findings).toEqual([]);
  const seen = [];
  for (const patch of readdirSync(join(example, "patches")).map((file) => join(example, "patches", file))) {
    box.git("-C", worktree, "apply", patch);
    seen.push((await box.json(["try", readFileSync(patch, "utf8").split("\n")[0]])).code);
  }
  expect(seen).toEqual(codes);
  expect(await box.json(["status"])).toMatchObject({ state: "finished", code: "target" });
});
