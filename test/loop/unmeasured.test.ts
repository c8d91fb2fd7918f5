import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, startedRun } from "../support/run.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const savedRefs = (run) => run.git("for-each-ref", "--format=%(refname)", "refs/deeploop/t/saved").split("\n");

test("an emptied .gitignore neither commits nor deletes what was brought or set up", async () => {
  const plan = { scope: ["**"], bring: [".env", "data"], setup: "mkdir -p deps && echo > deps/lib" };
  const run = project({ plan, files: { ".gitignore": ".env\ndeps\ndata/link\n", "data/README": "Committed\n" } });
  run.write({ ".env": "KEY=secret\n", "data/README": "Uncommitted\n" });
  symlinkSync(run.dir, join(run.repo, "data/link"));
  await run.start();
  expect(await run.attempt({ "src/value": "90\n", "a.lock": "1\n" })).toMatchObject({ status: "keep" });
  const { commit } = await run.attempt({ ".gitignore": "" });
  run.edit({ ".gitignore": "\n" });
  await run.json(["finish"]);
  for (const made of [commit, ...savedRefs(run)])
    expect(run.git("diff", "--name-only", "deeploop/t", made)).toBe(".gitignore");
  expect([".env", "deps/lib", "data/link"].filter((path) => !existsSync(join(run.worktree, path)))).toEqual([]);
  expect(run.read(join(run.worktree, "data/README"))).toBe("Committed\n");
});

test("an edit made while set-up runs is saved, and the brief and the journal say where", async () => {
  const setup = 'case $PWD in */worktree) [ ! -e src/a.lock ] || echo "70" > src/value; esac';
  const run = await startedRun({ plan: { setup } });
  await run.attempt({ "src/value": "90\n", "src/a.lock": "1\n" });
  const [ref] = savedRefs(run);
  expect(run.git("show", `${ref}:src/value`)).toBe("70");
  expect((await run.json(["status", "--brief"])).brief).toContain(ref);
  expect((await run.json(["try", "Nothing"])).error.message).toContain(ref);
  expect(run.read(join(run.records, "journal.md"))).toContain(ref);
  await run.attempt(95);
  expect((await run.json(["status", "--brief"])).brief).not.toContain(ref);
});

test("a merge says that it leaves out edits made after the finish, and drop that it would lose them", async () => {
  const run = await startedRun();
  await run.attempt(90);
  await run.json(["finish"]);
  run.edit("90\ntidied");
  expect((await run.json(["merge"])).error.message).toContain("never measured");
  const { saved } = await run.json(["merge", "--yes"]);
  expect([run.read("src/value"), run.git("show", `${saved}:src/value`)]).toEqual(["90\n", "90\ntidied"]);
  expect((await run.json(["drop"])).error.message).toContain(saved);
});

test("what a measurement leaves in a submodule is swept, and an edit there is not destroyed", async () => {
  const library = sandbox({ "lib.sh": "ready=1\n" });
  const run = project({ before: "[ ! -e vendor/answer ] || exit 1; echo > vendor/answer" });
  run.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.repo, "vendor");
  run.git("commit", "--quiet", "--message=Add a submodule");
  await run.start();
  writeFiles(run.worktree, { "vendor/lib.sh": "ready=2\n" });
  expect(await run.attempt(90)).toMatchObject({ status: "keep" });
  expect(run.read(join(run.worktree, "vendor/lib.sh"))).toBe("ready=2\n");
});
