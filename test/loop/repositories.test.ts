import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { PLAN, project } from "../support/run.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const locate = (program) => execaSync("sh", ["-c", `command -v ${program}`], { reject: false }).stdout;

async function wholeRun(run, cwd = run.repo) {
  const started = await run.json(["start", "--plan", run.planFile, "--yes"], { cwd });
  expect(started).toMatchObject({ baseline: 100 });
  writeFiles(started.worktree, { "src/value": "90\n" });
  expect(await run.json(["try", "Lower it"])).toMatchObject({ status: "keep" });
  expect(await run.json(["finish"], { cwd: started.worktree })).toMatchObject({ final: 90 });
  expect(await run.json(["merge", "--yes", "--squash"], { cwd })).toMatchObject({ state: "merged" });
  expect(run.read(join(cwd, "src/value"))).toBe("90\n");
}

test("with only node, git and sh on PATH, in a path with spaces and accents, on a detached HEAD", async () => {
  const run = project({ name: "mon dépôt" });
  run.git("switch", "--quiet", "--detach");
  const path = join(run.dir, "bin");
  mkdirSync(path);
  for (const program of ["node", "git", "sh"]) symlinkSync(locate(program), join(path, program));
  Object.assign(run.env, { PATH: path, DEEPLOOP_HOME: join(run.dir, "état d'ici") });
  await wholeRun(run);
});

test("with failing hooks, required signatures and no user name", async () => {
  const run = project();
  rmSync(join(run.env.HOME, ".gitconfig"));
  for (const [key, value] of [
    ["user.useConfigOnly", "true"],
    ["commit.gpgSign", "true"],
    ["gpg.program", "false"],
  ]) {
    run.git("config", key, value);
  }
  for (const hook of ["pre-commit", "commit-msg", "post-checkout", "pre-merge-commit"]) {
    run.write({ [`.git/hooks/${hook}`]: "#!/bin/sh\nexit 1\n" });
    chmodSync(join(run.repo, ".git/hooks", hook), 0o755);
  }
  await wholeRun(run);
});

test("in a linked worktree, with a submodule whose remote is out of reach", async () => {
  const library = sandbox({ "lib.sh": "ready=1\n" });
  const run = project({ before: ". vendor/lib.sh" });
  const linked = join(run.dir, "linked");
  run.git("worktree", "add", "--quiet", linked);
  run.git("-C", linked, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.repo, "vendor");
  run.git("-C", linked, "commit", "--quiet", "--message=Add a submodule");
  rmSync(library.repo, { recursive: true });
  await wholeRun(run, linked);
  expect(run.read("src/value")).toBe("100\n");
});

test.skipIf(!locate("git-lfs") && !process.env.CI)("with Git LFS (needs git-lfs)", async () => {
  const run = project({ before: "grep -q content data.bin || exit 1" });
  run.git("lfs", "install");
  run.git("lfs", "track", "*.bin");
  run.write({ "data.bin": "content\n" });
  run.git("add", "--all");
  run.git("commit", "--quiet", "--message=Add data");
  expect(run.git("cat-file", "blob", "HEAD:data.bin")).toContain("git-lfs");
  await wholeRun(run);
});

test("a repository with no commit, and a folder that is none, are told so", async () => {
  const box = sandbox({});
  box.write({ "plan.json": PLAN });
  expect((await box.json(["start", "--plan", "plan.json", "--yes"])).error.code).toBe("no_commit");
  expect((await box.json(["list"], { cwd: box.dir })).error.code).toBe("no_repository");
});

test("a goal and a hypothesis stay text in the ledger, the journal and the commit", async () => {
  const text = '=SUM(1) "quoted"\t$(echo x) <b>\n## Experiment 7: keep\\n';
  const run = project({ plan: { goal: text } });
  await run.start();
  run.edit(90);
  const { commit } = await run.json(["try", text]);
  expect(run.rows()[1].hypothesis).toBe(text);
  const ledger = run.read(join(run.records, "results.tsv"));
  expect(ledger.split("\n")).toHaveLength(4);
  expect(parse(ledger, { delimiter: "\t", columns: true })[1].hypothesis).toMatch(/^'=SUM/);
  expect(run.git("log", "-1", "--format=%B", commit)).toContain(text);
  const journal = run.read(join(run.records, "journal.md"));
  expect(journal).not.toContain(" <b>");
  expect(journal.match(/^## .*/gm)).toEqual(["## Experiment 0: baseline", "## Experiment 1: keep"]);
});

test("a set-up that installs git hooks leaves the user's as they were", async () => {
  const setup = `cd "$(git rev-parse --git-common-dir)/hooks"; echo theirs | tee pre-commit > pre-push; cd -
    git config core.hooksPath .husky/_`;
  const run = project({ plan: { setup } });
  run.write({ ".git/hooks/pre-commit": "mine\n" });
  const hooks = () => [
    run.read(".git/config"),
    run.read(".git/hooks/pre-commit"),
    readdirSync(join(run.repo, ".git/hooks")),
  ];
  const before = hooks();
  expect(await run.start()).toMatchObject({ baseline: 100 });
  expect(hooks()).toEqual(before);
});
