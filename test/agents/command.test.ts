import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../support/sandbox.ts";
import { awaiting, project, SUM, until } from "./project.ts";

const LOWER = 'n=$(($(cat src/a) - 10)); echo $n > src/a; echo "lower a to $n"';
const agent = (command) => ["--agent-command", command];

test("a shell command drives a run to its target, from the brief, and its usage is recorded", async () => {
  const box = project({ metric: { target: 280 } });
  const command = `cat > "$HOME/brief"; deeploop exec -- metric > "$HOME/seen"; ${LOWER}; echo USAGE tokens=500 dollars=0.25`;
  const status = await box.json([...box.begin, ...agent(command)]);

  expect(status).toMatchObject({ state: "finished", code: "target", experiments: 2, tokens: 1000, dollars: 0.5 });
  expect(box.rows().at(-1)).toMatchObject({ hypothesis: "lower a to 80", tokens: "500", dollars: "0.25" });
  expect(box.read("../home/brief")).toMatch(/#1 keep[\s\S]*Goal: cut the cost[\s\S]*lower a to 90/);
  expect(box.read("../home/seen")).toContain("cost=290");
});

test("a limit on dollars ends the run, after the change that it paid for", async () => {
  const box = project({ limits: { dollars: 1 } });
  const status = await box.json([...box.begin, ...agent(`echo USAGE dollars=0.6; ${LOWER}`)]);
  expect(status).toMatchObject({ code: "limit", experiments: 2, best: 280 });
});

test("a hung agent is ended, and its half-made edit is saved but not measured", async () => {
  const box = project({ limits: { experiments: 1 } });
  const command = `if [ -e "$HOME/hung" ]; then cat > "$HOME/brief"; ${LOWER}; else echo 1 > src/b; touch "$HOME/hung"; sleep 600; fi`;
  const status = await box.json([...box.begin, ...agent(command), "--agent-timeout", "3s"]);

  expect(status).toMatchObject({ experiments: 1, best: 290 });
  const [, saved] = /git show (refs\S+)`/.exec(box.read("../home/brief"));
  expect(box.git("show", `${saved}:src/b`)).toBe("1");
});

test("a rate limit is waited out, and status says so meanwhile", async () => {
  const box = project({ limits: { experiments: 1 } });
  const command = `[ -e "$HOME/open" ] || { echo "429: Rate limit reached" >&2; exit 1; }; ${LOWER}`;
  const driver = box.launch([...box.begin, ...agent(command)]);
  await until(() => driver.said.includes("Trying again"));
  expect((await box.json(["status"])).waiting.reason).toContain("Rate limit reached");
  writeFiles(box.env.HOME, { open: "" });
  expect(await driver.ended).toMatchObject({ state: "finished", experiments: 1, waiting: null });
});

test("an agent that does nothing, or cannot run, pauses the run and says why", async () => {
  const box = project();
  const idle = await box.cli([...box.begin, ...agent("echo thinking"), "--json"]);
  expect([idle.exitCode, JSON.parse(idle.stdout)]).toMatchObject([1, { state: "paused", error: { code: "idle" } }]);
  const missing = await box.json(["run", "--tag", "t", ...agent("no-such-agent")]);
  expect(missing).toMatchObject({ state: "paused", code: "agent", reason: expect.stringContaining("no-such-agent") });
});

test.for(["SIGINT", "SIGKILL"])("after %s in mid-measurement, the change is measured once", async (signal) => {
  const gate = `if grep -qx 90 src/a; then touch "$HOME/measuring"; ${awaiting("$HOME/go")}; fi`;
  const box = project({ metric: { command: `${gate}; ${SUM}` }, limits: { experiments: 2 } });
  const driver = box.launch([...box.begin, ...agent(LOWER)]);
  await until(() => existsSync(join(box.env.HOME, "measuring")));
  driver.child.kill(signal);
  const { exitCode } = await driver.child;
  if (signal === "SIGINT") expect([exitCode, await driver.ended]).toMatchObject([0, { state: "paused", code: "user" }]);
  else expect(await box.json(["status"])).toMatchObject({ interrupted: true });

  writeFiles(box.env.HOME, { go: "" });
  await box.json(["run", "--tag", "t", ...agent("echo 5 > src/b; echo another agent")]);
  expect(box.rows().map(({ hypothesis }) => hypothesis)).toEqual(["lower a to 90", "another agent"]);
});

test("with no terminal, as under nohup, a run outlives a hang-up and the reader of its output", async () => {
  const box = project({ limits: { experiments: 2 } });
  const driver = box.launch([...box.begin, ...agent(`touch "$HOME/thinking"; ${awaiting("$HOME/go")}; ${LOWER}`)]);
  await until(() => existsSync(join(box.env.HOME, "thinking")));
  driver.child.stderr.destroy();
  driver.child.kill("SIGHUP");
  writeFiles(box.env.HOME, { go: "" });
  expect(await driver.ended).toMatchObject({ state: "finished", experiments: 2 });
});

test("a run passes from a window to the driver, and back", async () => {
  const box = project();
  const { worktree } = await box.json(["start", "--plan", box.planFile, "--tag", "t", "--session", "one", "--yes"]);
  writeFiles(worktree, { "src/c": "7\n" });
  const thinking = join(box.env.HOME, "thinking");
  const command = `grep -qx 100 src/a || { echo 8 > src/b; touch "${thinking}"; sleep 600; }; ${LOWER}`;
  const driver = box.launch(["run", "--tag", "t", ...agent(command)]);
  await until(() => existsSync(thinking));
  expect(await box.json(["status"])).toMatchObject({ session_id: null, best: 290 });
  expect((await box.json(["run", "--tag", "t", ...agent("true")])).error.code).toBe("busy");
  const saved = box.git("for-each-ref", "--format=%(refname)", "refs/deeploop/t/saved");
  expect(box.git("show", `${saved}:src/c`)).toBe("7");

  await box.json(["pause"]);
  expect(await driver.ended).toMatchObject({ state: "paused" });
  expect(box.git("show", `${/saved as (\S+)\./.exec(driver.said)[1]}:src/b`)).toBe("8");
  expect(await box.json(["resume", "--session", "two"])).toMatchObject({ state: "running", session_id: "two" });
  writeFiles(worktree, { "src/b": "50\n" });
  expect(await box.json(["try", "halve b"])).toMatchObject({ status: "keep", value: 240 });

  rmSync(thinking);
  const again = box.launch(["run", "--tag", "t", ...agent(command)]);
  await until(() => existsSync(thinking));
  expect(await box.json(["finish"])).toMatchObject({ state: "finished", final: 240 });
  expect((await again.child).exitCode).toBe(0);
});

test("from a goal, the agent drafts until the plan is sound, and nothing runs without consent", async () => {
  const box = project({ metric: { command: `touch "$HOME/ran"; ${SUM}` }, limits: { experiments: 1 } });
  const draft = `if grep -q "Did you mean"; then cp "${box.planFile}" plan.json; else echo '{"scop": 1}' > plan.json; fi`;
  const command = `echo USAGE tokens=10; if [ -n "$DEEPLOOP_DRAFT" ]; then ${draft}; else ${LOWER}; fi`;

  const unasked = await box.cli(["run", "cut the cost", ...agent(command)]);
  expect(unasked.stderr).toMatch(/Approve this plan[\s\S]*awk[\s\S]*needs your consent/);
  expect(existsSync(join(box.env.HOME, "ran"))).toBe(false);
  expect(readFileSync(/--plan (\S+)/.exec(unasked.stderr)[1], "utf8")).toContain("cut the cost");

  const status = await box.json(["run", "cut the cost", ...agent(command), "--yes"]);
  expect(status).toMatchObject({ state: "finished", best: 290, tokens: 30 });
  expect(box.git("status", "--porcelain")).toBe("");
});

test("a plan that is amended meanwhile holds from the next turn", async () => {
  const box = project({ limits: { experiments: 2 } });
  const command = `touch "$HOME/thinking"; ${awaiting("$HOME/go")}; ${LOWER}`;
  const driver = box.launch([...box.begin, ...agent(command)]);
  await until(() => existsSync(join(box.env.HOME, "thinking")));
  const guards = [{ name: "floor", command: '[ "$(cat src/a)" -ge 90 ]' }];
  writeFiles(box.dir, { "plan.json": { ...JSON.parse(box.read(box.planFile)), guards } });
  await box.json(["approve", "--tag", "t", "--plan", box.planFile, "--yes"]);
  writeFiles(box.env.HOME, { go: "" });
  await driver.ended;
  expect(box.rows().map(({ status }) => status)).toEqual(["keep", "rejected"]);
});
