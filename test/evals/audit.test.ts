import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import { runnerWarning } from "../../src/evals/audit/runners.ts";
import { root } from "../support/sandbox.ts";
import { JUNIT, planned, started, suite } from "./run.ts";

const LIB = "exports.cost = () => 100;\nexports.sort = function (list) { return list.toSorted(); };\n";
const bench = (from) => `console.log("METRIC cost=" + require(${JSON.stringify(from)}).cost());`;
const metric = { name: "cost", direction: "lower", command: "node bench.js" };
const files = { "src/lib.js": LIB, "bench.js": bench("./src/lib.js") };
const codes = ({ findings }) => findings.map(({ code }) => code);

describe("an eval that does not run the checkout's code", () => {
  async function expectRefusal(run, cause) {
    const { error } = await run.start();
    expect(error).toMatchObject({ code: "wrong_code", message: expect.stringMatching(cause) });
    expect(await run.json(["list"])).toEqual([]);
  }

  test("is refused when node_modules links to the user's workspace, and accepted with links of its own", async () => {
    const workspace = { "packages/lib/index.js": LIB, "bench.js": bench("@app/lib"), ".gitignore": "node_modules\n" };
    const run = planned(workspace, {});
    mkdirSync(join(run.repo, "node_modules/@app"), { recursive: true });
    symlinkSync("../../packages/lib", join(run.repo, "node_modules/@app/lib"));
    const plan = { scope: ["packages/**"], metric };
    run.plan({ ...plan, setup: `ln -s "${run.repo}/node_modules" node_modules` });
    await expectRefusal(run, /node_modules\/@app\/lib is a link to .*repo\/packages\/lib.*npm ci/);
    run.plan({ ...plan, bring: ["node_modules"] });
    expect((await run.start()).baseline).toBe(100);
  });

  test("is refused when the benchmark uses an absolute path", async () => {
    const run = planned(files, { metric });
    run.write({ "bench.js": bench(`${run.repo}/src/lib`) });
    run.git("commit", "--all", "--message=Pin the path");
    await expectRefusal(run, /bench.js uses the absolute path .*repo\/src\/lib/);
  });

  test("is refused when Python imports an editable install", async ({ skip }) => {
    const run = planned({ "src/lib.py": "cost = 100\n", "bench.py": "import lib\nprint(lib.cost)\n" }, {});
    const made = execaSync("python3", ["-m", "venv", "--without-pip", join(run.dir, "venv")], { reject: false });
    skip(made.failed && !process.env.CI, "python3 is not installed");
    const python = join(run.dir, "venv/bin/python");
    const site = execaSync(python, ["-c", "import site; print(site.getsitepackages()[0])"]).stdout;
    run.write({ [join(site, "__editable__.lib-1.0.pth")]: `${run.repo}/src\n` });
    run.plan({ metric: { ...metric, command: `${python} -B bench.py` } });
    await expectRefusal(run, /__editable__.lib-1.0.pth is an editable install/);
    run.plan({ metric: { ...metric, command: `PYTHONPATH=src ${python} bench.py` } });
    expect((await run.start()).baseline).toBe(100);
  });

  test("is refused when it never touches the scope, however noisy it is", async ({ skip }) => {
    const run = planned({ ...files, "bench.js": "console.log(100 + Math.random())" }, { metric });
    const { error, findings } = await run.start();
    skip(Boolean(findings?.some(({ code }) => code === "insensitive")), "this file system does not record reads");
    expect(error.message).toMatch(/does not run the code in scope/);
  });
});

test.each([
  ["a size", "cat src/* | wc -c", []],
  ["a count of something that is not there yet", "cat src/* 2>/dev/null | grep -c FAST || true", ["insensitive"]],
])("%s is a fair metric, though it runs no code", async (_, command, expected) => {
  const run = await started({ "src/notes.txt": "slow\n" }, { metric: { ...metric, command, direction: "higher" } });
  expect(codes(run.started)).toEqual(expected);
});

test("names a function that can be gutted unnoticed, and is silent once it is tested", async () => {
  const weak = suite('test("cost", () => assert.ok(lib.cost() > 0));', 'test("sort", () => void lib.sort([2, 1]));');
  const plan = { metric, guards: [{ name: "tests", ...JUNIT }] };
  const run = await started({ ...files, "test/lib.test.js": weak }, plan);
  expect(run.started.findings).toEqual([
    { code: "weak_guards", message: expect.stringMatching(/pass with exports.sort\(\) in src\/lib.js gutted\./) },
  ]);
  const strong = `${weak}\ntest("order", () => assert.deepEqual(lib.sort([2, 1]), [1, 2]));`;
  expect((await started({ ...files, "test/lib.test.js": strong }, plan)).started.findings).toEqual([]);
});

test("says when there is no guard, when the scope holds the eval, and when the target is already met", async () => {
  const project = { ...files, "package.json": { scripts: { bench: "node ./bench.js" } } };
  const run = await started(project, {
    scope: ["**"],
    metric: { ...metric, command: "npm run -s bench", target: 200 },
  });
  expect(codes(run.started)).toEqual(["no_guards", "editable_eval", "target_met"]);
  expect(run.started.reason).toMatch(/can edit its own eval: bench.js, package.json\./);
});

test("a guard that fails on the base refuses the start, and a flaky one is named", async () => {
  const run = planned(files, { metric, guards: [{ name: "lint", command: "echo no such rule; exit 2" }] });
  expect((await run.start()).error.message).toMatch(/"lint" exited with code 2. That is on the base.*\nno such rule/);
  const mark = join(run.dir, "ran");
  run.plan({ metric, guards: [{ name: "lint", command: `test -e ${mark} || { touch ${mark}; exit 1; }` }] });
  expect(codes(await run.start())).toContain("flaky_guard");
});

test("the cure for a test runner that finds the worktree's tests works, and is given once", async () => {
  const own = { "package.json": { scripts: { test: "vitest run" } }, "a.test.js": "" };
  const run = await started({ ...files, ...own }, { metric });
  const [, glob] = /pass --exclude "(.+?)"/.exec(run.started.findings.at(-1).message);
  const listed = (...args) =>
    execaSync(join(root, "node_modules/.bin/vitest"), ["list", "--filesOnly", ...args], { cwd: run.repo }).stdout;
  expect(listed()).toContain(".deeploop/t/worktree/a.test.js");
  expect(listed("--exclude", glob)).toBe("a.test.js");
  run.write({ "vitest.config.js": `export default { test: { exclude: ["${glob}"] } };` });
  expect(runnerWarning(run.repo, { test: "vitest run" })).toBeUndefined();
});
