import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { assertAgreement } from "../support/agreement.ts";
import { sandbox } from "../support/sandbox.ts";

const fixtures = join(import.meta.dirname, "fixtures");

/** A repository with a finished run and its approval, as a release left them. */
function restore(release) {
  const box = sandbox({});
  const stored = (name) => join(fixtures, release, name);
  execaSync("git", ["fast-import", "--quiet"], { cwd: box.repo, inputFile: stored("repository.fast-export") });
  box.git("reset", "--hard");
  box.write({ ".git/info/exclude": ".deeploop/\n" });
  cpSync(stored("records"), join(box.repo, ".deeploop/sum"), { recursive: true });
  const approval = { ...JSON.parse(readFileSync(stored("approval.json"), "utf8")), repository: box.repo };
  const id = createHash("sha256").update(box.repo).digest("hex").slice(0, 32);
  const folder = join(box.env.DEEPLOOP_HOME, "approvals", id);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, `${approval.hash}.json`), JSON.stringify(approval), { mode: 0o600 });
  return box;
}

test.each(readdirSync(fixtures))("a run that %s finished opens whole, goes on and merges", async (release) => {
  const box = restore(release);
  const records = () => ["results.tsv", "journal.md"].map((name) => box.read(`.deeploop/sum/${name}`));
  const [ledger, journal] = records();
  expect(await box.json(["status"])).toMatchObject({
    state: "finished",
    code: "target",
    experiments: 6,
    final: { baseline: 200, final: 125 },
  });
  expect(await box.json(["show", "2"])).toMatchObject({ hypothesis: '=Add twenty\tto "b"\nand see', value: 210 });
  expect(box.read((await box.json(["report"])).markdown)).toContain("Quarter b");

  expect(await box.json(["resume"])).toMatchObject({ state: "running" });
  expect((await box.json(["status", "--brief"])).brief).toMatch(/Leave a alone.*Take ten off a.*stay positive/s);
  box.write({ ".deeploop/sum/worktree/src/b": "20\n" });
  expect(await box.json(["try", "A little more"])).toMatchObject({ experiment: 7, status: "keep", value: 120 });
  await box.json(["finish"]);
  await box.json(["merge", "--yes"]);
  expect(box.read("src/b")).toBe("20\n");
  expect(assertAgreement(box.repo, "sum")).toHaveLength(8);
  expect(records()).toEqual([expect.stringContaining(ledger), expect.stringContaining(journal)]);
});
