// Kills deeploop at random moments of every kind of step, resumes, and checks that nothing is lost, doubled or left.
// Usage: npx tsx benchmarks/soak.ts [--kills 1000] [--seed 1]. Needs Linux's /proc to find stray processes.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { seededRandom } from "../src/verdict/random.ts";
import { assertAgreement } from "../test/support/agreement.ts";
import { project } from "./engine/project.ts";

const { values } = parseArgs({
  options: { kills: { type: "string", default: "1000" }, seed: { type: "string", default: "1" } },
});
const random = seededRandom(Number(values.seed));
const kills = {};
const durations = {};
const totals = { runs: 0, rows: 0 };
const total = () => Object.values(kills).reduce((sum, count) => sum + count, 0);

/** Live processes that this project's commands started, known by their environment. */
function processesOf({ env }) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const ours = readFileSync(`/proc/${pid}/environ`, "utf8").includes(env.DEEPLOOP_HOME);
      return ours ? { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, "utf8") } : [];
    } catch {
      return [];
    }
  });
}

/** Runs a command, and kills its runner part-way: alone, or with its git calls. With no runner yet, the caller dies. */
async function interrupt(box, step, args) {
  const began = performance.now();
  const { child, result } = box.launch(args);
  const moment = (durations[step] ?? 1e6) * (0.2 + 0.8 * random());
  const ended = await Promise.race([result.then(() => true), sleep(moment, false, { ref: false })]);
  if (ended) durations[step] = performance.now() - began;
  else {
    const runner = processesOf(box).find(({ command }) => command.includes("\0runner\0"));
    try {
      const group =
        runner && step !== "merge" && random() < 0.5 && readFileSync(`/proc/${runner.pid}/stat`, "utf8").split(" ")[4];
      process.kill(group ? -Number(group) : (runner?.pid ?? child.pid), "SIGKILL");
      kills[step] = (kills[step] ?? 0) + 1;
    } catch {
      // It had just ended.
    }
  }
  await result;
  for (let waited = 0; processesOf(box).length > 0; waited += 20) {
    assert.ok(waited < 20_000, `left behind after ${step}: ${JSON.stringify(processesOf(box))}`);
    await sleep(20);
  }
}

async function experiment(box, rows, best) {
  const [status, text] = [
    ["keep", best - 1],
    ["keep", best - 2],
    ["discard", best + 1],
    ["crash", "oops"],
    ["rejected", "1\nbroken"],
  ][Math.floor(random() * 5)];
  const content = `${text}\n${rows.length}`;
  box.edit(content);
  await interrupt(box, `try (${status})`, ["try", content]);
  await box.json("resume");
  // Either the row is there, or the edit still is.
  if (assertAgreement(box.repo, "t").length === rows.length) await box.json("try", content);
  const after = assertAgreement(box.repo, "t");
  assert.deepEqual(after.slice(0, -1), rows);
  assert.equal(after.at(-1).status, status);
  assert.equal(box.git("show", `${after.at(-1).commit}:src/value`), content);
  assert.equal(box.git("-C", ".deeploop/t/worktree", "status", "--porcelain"), "");
  return after;
}

async function wholeRun() {
  const guards = [{ name: "tests", command: "! grep broken src/value" }];
  const box = project({ files: 10, plan: { setup: "mkdir deps", build: "cp src/value built", guards } });
  box.write("untracked", "the user's own\n");
  await interrupt(box, "start", box.startArgs("t"));
  await box.json(...((await box.json("list")).length === 0 ? box.startArgs("t") : ["resume"]));
  let rows = assertAgreement(box.repo, "t");
  const best = () => rows.findLast(({ status }) => ["baseline", "keep", "revert"].includes(status)).value;
  while (rows.length < 6 || rows.filter(({ status }) => status === "keep").length < 2)
    rows = await experiment(box, rows, best());

  const revert = ["revert", String(rows.findLast(({ status }) => status === "keep").experiment)];
  await interrupt(box, "revert", revert);
  await box.json("resume");
  if (assertAgreement(box.repo, "t").length === rows.length) await box.json(...revert);
  assert.deepEqual(assertAgreement(box.repo, "t").slice(0, -1), rows);
  rows = assertAgreement(box.repo, "t");

  await interrupt(box, "finish", ["finish"]);
  if ((await box.json("status")).state !== "finished") await box.json("finish");
  assert.equal(box.git("status", "--porcelain"), "?? untracked");
  const moved = random() < 0.5;
  if (moved) box.git("commit", "--quiet", "--allow-empty", "--message=Meanwhile");
  const merge = ["merge", "--yes", ...(random() < 0.5 ? ["--squash"] : [])];
  await interrupt(box, "merge", merge);
  if ((await box.json("status")).state !== "merged") await box.json(...merge);
  assert.deepEqual(assertAgreement(box.repo, "t"), rows);
  assert.equal(Number.parseInt(readFileSync(join(box.repo, "src/value"), "utf8"), 10), best());
  assert.equal(box.git("status", "--porcelain"), "?? untracked");
  box.git("fsck", "--no-dangling");
  totals.runs++;
  totals.rows += rows.length;
  box.remove();
}

while (total() < Number(values.kills)) await wholeRun();
console.table(kills);
console.log(`${total()} kills in ${totals.runs} runs of ${totals.rows} rows: every check held after each.`);
