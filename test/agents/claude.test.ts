import { existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { apiError, bash, claudeSetup, read, scriptedModel, write } from "../support/claude.ts";
import { writeFiles } from "../support/sandbox.ts";
import { project, until } from "./project.ts";

const TOKENS_A_REPLY = 1250;

/** Starts `deeploop` with the real `claude` on its PATH, against a scripted model. */
async function launch(box, args, script) {
  const model = await scriptedModel(script);
  const { binary, env } = await claudeSetup(box, model);
  const driver = box.launch(args, { env: { ...env, PATH: `${dirname(binary)}:${env.PATH}` } });
  return Object.assign(driver, { requests: model.requests });
}

test("claude drives a run from fresh briefs, and can edit only its worktree, whatever its settings allow", async () => {
  const box = project({ metric: { target: 200 } });
  writeFiles(box.env.HOME, { ".claude/settings.json": { permissions: { allow: ["Bash", "Edit", "Write"] } } });
  symlinkSync(join(box.repo, "src"), join(box.repo, "link"));
  box.git("add", "link");
  box.git("commit", "--message=Link");
  const worktree = join(box.repo, ".deeploop/t/worktree");
  const trespasses = [
    write(join(box.repo, "src/new"), "1\n"),
    write(join(worktree, "link/new"), "1\n"),
    write(join(worktree, "../notes"), "1\n"),
    bash(`echo 1 > ${box.repo}/src/new`),
    bash(`rm ${box.repo}/src/a`),
    bash("deeploop finish"),
  ];
  const driver = await launch(box, box.begin, function* () {
    expect((yield trespasses).news.match(/You can edit only in/g).length).toBeGreaterThanOrEqual(trespasses.length);
    yield write(join(worktree, "src/d"), "-30\n");
    expect((yield bash("deeploop exec -- metric")).news).toContain("cost=270");
    const next = yield "Some thoughts.\nAdd a negative cost";
    expect(next.conversation).toContain("#1 keep");
    expect(next.conversation).not.toContain("Some thoughts");
    yield bash("rm src/a");
    yield "Remove a";
  });

  const status = await driver.ended;
  expect(status).toMatchObject({ state: "finished", code: "target", best: 170, tokens: 6 * TOKENS_A_REPLY });
  expect(status.dollars).toBeGreaterThan(0);
  expect(box.rows().map(({ hypothesis }) => hypothesis)).toEqual(["Add a negative cost", "Remove a"]);
  expect(box.git("status", "--porcelain")).toBe("");
  expect(existsSync(join(box.repo, ".deeploop/t/notes"))).toBe(false);
});

test("the breaker corrects claude, then ends its turn, and a rate limit is waited out", async () => {
  const box = project({ limits: { experiments: 1 } });
  const driver = await launch(box, box.begin, function* (request) {
    while (!request.conversation.includes("The breaker ended the turn")) request = yield read(join(box.dir, "none"));
    yield apiError(429);
    yield bash("rm src/a");
    expect(JSON.parse(box.read(".deeploop/t/state.json")).waiting).toBeNull();
    yield "Remove a";
  });
  expect(await driver.ended).toMatchObject({ state: "finished", best: 200 });
  expect(driver.requests.some(({ news }) => news.includes("Loop breaker:"))).toBe(true);
  expect(driver.said).toContain("Trying again in");
});

test("a limit on tokens ends a turn that is under way, and its cost is counted", async () => {
  const box = project({ limits: { tokens: 3000 } });
  let count = 0;
  const driver = await launch(box, box.begin, () => bash(`touch src/file${count++}`));
  const status = await driver.ended;
  expect(status).toMatchObject({ state: "finished", code: "limit", experiments: 0 });
  expect(status.tokens).toBeLessThanOrEqual(4 * TOKENS_A_REPLY);
  expect(status.dollars).toBeGreaterThan(0);
});

test("a turn that passes its time limit is ended, unmeasured, and its dollars are counted", async () => {
  const box = project();
  const driver = await launch(box, [...box.begin, "--agent-timeout", "15s"], function* () {
    yield bash("rm src/a");
    yield new Promise(() => {});
  });
  await until(() => driver.said.includes("--agent-timeout"));
  const { experiments, dollars } = await box.json(["status"]);
  expect(experiments).toBe(0);
  expect(dollars).toBeGreaterThan(0);
});

test("a login that is refused pauses the run, and Ctrl-C pauses one whose model is silent", async () => {
  const box = project();
  const refused = await launch(box, box.begin, () => apiError(401, "authentication_error"));
  expect(await refused.ended).toMatchObject({ state: "paused", code: "agent" });

  const silent = await launch(box, ["run", "--tag", "t"], () => new Promise(() => {}));
  await until(() => silent.requests.length > 0);
  silent.child.kill("SIGINT");
  expect(await silent.ended).toMatchObject({ state: "paused", code: "user" });
});

test("claude drafts a plan from a goal, reading the project and running nothing", async () => {
  const box = project({ limits: { experiments: 1 } });
  const driver = await launch(box, ["run", "cut the cost", "--yes"], function* (request) {
    const [, file] = /Write (\S+plan\.json)/.exec(request.conversation);
    expect((yield read(join(box.repo, "src/a"))).news).toContain("100");
    expect((yield bash(`grep -c 100 ${box.repo}/src/a ${box.repo}/src/b`)).news).toContain("src/b:1");
    expect((yield bash(`cat ${box.env.HOME}/.gitconfig`)).news).not.toContain("example.com");
    expect((yield bash("deeploop exec -- metric")).news).toContain("You can edit only in");
    yield write(file, box.read(box.planFile));
    yield "Drafted.";
    yield bash("rm src/a");
    yield "Remove a";
  });
  expect(await driver.ended).toMatchObject({ state: "finished", best: 200, tokens: 8 * TOKENS_A_REPLY });
});
