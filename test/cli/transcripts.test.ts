import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/run.ts";

/** Everything that a user sees of a run, less what differs from one run to the next. */
function recorder(run) {
  const lines = [];
  const say = async (...args) => {
    const { stdout, stderr, exitCode } = await run.cli(args);
    const shown = args.map((arg) => (arg.includes(" ") ? JSON.stringify(arg) : arg)).join(" ");
    lines.push(`$ deeploop ${shown}`, exitCode === 0 ? stdout : `${stderr}\n[exit ${exitCode}]`, "");
  };
  const attempt = (change, hypothesis) => {
    run.edit(change);
    return say("try", hypothesis);
  };
  const text = () =>
    [...lines, "$ cat journal.md", run.read(join(run.records, "journal.md"))]
      .join("\n")
      .replaceAll(run.dir, "DIR")
      .replace(/\b(?=\d*[a-f])[\da-f]{7,40}\b|\b\d{7,40}\b/g, "HASH")
      .replace(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?/g, "DATE")
      .replace(/\b[\d.]+ (ms|s|min)\b/g, "TIME");
  return { say, attempt, text };
}

const guards = [{ name: "tests", command: "! grep -n broken src/value" }];

test("a run that meets its target, with every kind of verdict, and is merged", async () => {
  const run = project({ plan: { guards, metric: { target: 70 }, convergence: "balanced" } });
  const { say, attempt, text } = recorder(run);
  await say("check", "--plan", "../plan.json");
  await say("start", "--plan", "../plan.json", "--tag", "t");
  await say("start", "--plan", "../plan.json", "--tag", "t", "--yes");
  await attempt(90, "Take ten off");
  await attempt(95, "Put five back");
  await attempt(95, "Put five back again");
  await attempt("oops", "Use a word");
  await attempt("80\nbroken", "Break the tests");
  await attempt({ "bench/metric.sh": "echo 1\n" }, "Edit the benchmark");
  await say("try", "Change nothing");
  await say("journal", "--learned", "The benchmark is protected");
  await say("steer", "Take bigger steps");
  await say("status", "--brief");
  await say("show", "1");
  await attempt(65, "Take a big step");
  await say("merge", "--yes");
  await say("list");
  await expect(text()).toMatchFileSnapshot("golden/target.txt");
});

test("a run that stalls, is extended, loses a keep to a veto, and is finished by hand", async () => {
  const run = project({ plan: { convergence: "thrifty" } });
  const { say, attempt, text } = recorder(run);
  await say("start", "--plan", "../plan.json", "--tag", "t", "--yes");
  await attempt(90, "Take ten off");
  for (let value = 91; (await run.json(["status"])).state === "running"; value++) await attempt(value, `Try ${value}`);
  await attempt(80, "Try too late");
  await say("resume");
  await say("revert", "1");
  await say("pause");
  await say("status");
  await say("finish");
  await say("drop");
  await expect(text()).toMatchFileSnapshot("golden/stall.txt");
});
