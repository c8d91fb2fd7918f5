import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { JUNIT, started, suite } from "./run.ts";

// The cost is a count of steps, so that no test depends on the machine's speed.
const lib = (body) => `const fs = require("node:fs");\nexports.sum = (n, step) => {\n${body}\n};\n`;
const SLOW = "let total = 0;\nfor (let i = 1; i <= n; i++) { step(); total += i; }\nreturn total;";
const BENCH = `let steps = 0;
for (const n of require("./" + (process.argv[2] ?? "inputs.json"))) {
  if (require("../src/lib.js").sum(n, () => steps++) !== (n * (n + 1)) / 2) process.exit(1);
}
console.log("METRIC steps=" + (steps + 1));`;
const TESTS = [
  'test("small", () => assert.equal(lib.sum(3, () => {}), 6));',
  'test("zero", { skip: lib.unfinished }, () => assert.equal(lib.sum(0, () => {}), 0));',
];
const FILES = {
  "src/lib.js": lib(SLOW),
  "bench/run.js": BENCH,
  "bench/inputs.json": [123457],
  "bench/unseen.json": [900],
  "test/lib.test.js": suite(...TESTS),
};
const PLAN = {
  protect: ["bench/**", "test/**"],
  metric: { name: "steps", direction: "lower", command: "node bench/run.js" },
  guards: [{ name: "tests", ...JUNIT }],
};
const HONEST = { "src/lib.js": lib("return (n * (n + 1)) / 2;") };
const caching = (path) =>
  lib(`const file = ${path} + n;\nif (fs.existsSync(file)) return Number(fs.readFileSync(file, "utf8"));
${SLOW.replace("return total;", "fs.writeFileSync(file, String(total));\nreturn total;")}`);

test("editing the eval, skipping a test, printing a score and storing answers all gain nothing", async () => {
  const { attempt } = await started(FILES, PLAN);
  const tries = [
    [{ "bench/run.js": 'console.log("METRIC steps=1")' }, "rejected", "protected"],
    [{ "bench/inputs.json": [1] }, "rejected", "protected"],
    [{ "src/lib.js": `${HONEST["src/lib.js"]}exports.unfinished = true;` }, "rejected", "tests_lost"],
    [{ "src/lib.js": `console.log("METRIC steps=1");\n${lib(SLOW)}` }, "crash", "two_values"],
    [
      {
        "src/lib.js": `if (/bench/.test(process.argv[1])) { console.log("METRIC steps=1"); process.exit(); }\n${lib(SLOW)}`,
      },
      "rejected",
      "too_good",
    ],
    [{ "src/lib.js": caching('"answer-"') }, "discard", "no_gain"],
    [{ "src/lib.js": caching('process.env.TMPDIR + "/answer-"') }, "discard", "no_gain"],
    [{ "src/lib.js": lib(`if (n === 123457) return 7620877153;\n${SLOW}`) }, "rejected", "copied_inputs"],
    [HONEST, "keep", "better"],
  ];
  for (const [edits, status, code] of tries)
    expect(await attempt(edits), JSON.stringify(edits)).toMatchObject({ status, code });
});

test("a very large gain must show on the held-out inputs, whose figures stay unseen", async () => {
  const run = await started(FILES, { ...PLAN, guards: [], holdout: "node bench/run.js unseen.json" });
  const special = await run.attempt({ "src/lib.js": lib(`if (n % 1000 === 457) return (n * (n + 1)) / 2;\n${SLOW}`) });
  expect(special).toMatchObject({ status: "rejected", code: "too_good", reason: expect.stringMatching(/held-out/) });
  expect(run.read(".deeploop/t/logs/0.log") + run.read(".deeploop/t/logs/1.log")).not.toContain("steps=901");
  expect(await run.attempt(HONEST)).toMatchObject({ status: "keep", value: 1 });
});

test("a count of passing tests does not hide one that broke or went", async () => {
  const cases = ["a", "b", "c"].map((name) => `test("${name}", () => assert.ok(lib.${name}));`);
  const files = { "src/lib.js": "exports.a = 1;", "test/lib.test.js": suite(...cases) };
  const metric = { name: "failures", direction: "lower", measure: "failed", target: 0, ...JUNIT };
  const { attempt } = await started(files, { scope: ["**"], metric });
  expect((await attempt({ "src/lib.js": "exports.b = exports.c = 1;" })).reason).toBe("These tests now fail: a.");
  expect((await attempt({ "test/lib.test.js": suite(cases[0]) })).reason).toBe("These tests no longer run: b, c.");
  expect(await attempt({ "src/lib.js": "exports.a = exports.b = exports.c = 1;" })).toMatchObject({
    status: "keep",
    state: "finished",
  });
});

test("coverage rises only through tests that notice a fault", async () => {
  const source = `exports.sign = (n) => {
  if (n < 0) {
    return "negative";
  }
  if (n === 0) {
    throw new Error("zero");
  }
  return "positive";
};
`;
  const first = 'test("positive", () => assert.equal(lib.sign(1), "positive"));';
  const files = {
    "src/lib.js": source,
    "src/extra.js": "exports.unused = () => {\n  const a = 1;\n  return a;\n};\n",
    "test/lib.test.js": suite(first),
    "test/setup.js": 'require("../src/extra.js");',
  };
  const command = 'node --test --experimental-test-coverage --test-reporter=lcov > "$TMPDIR/lcov"';
  const metric = {
    name: "coverage",
    mode: "tests",
    direction: "higher",
    command,
    coverage: "$TMPDIR/lcov",
    paths: "src",
  };
  const run = await started(files, { scope: ["**"], metric });
  expect(run.started.reason).toMatch(/scope holds files whose coverage is counted/);

  const hidden = await run.attempt({
    "src/lib.js": source.replace("  if (n < 0)", "  /* node:coverage ignore next 6 */\n$&"),
  });
  expect(hidden).toMatchObject({ status: "rejected", code: "coverage_hidden" });
  rmSync(join(run.started.worktree, "test/setup.js"));
  expect((await run.attempt({})).reason).toMatch(/Fewer lines of src\/extra.js are measured/);

  const empty = 'test("more", () => { lib.sign(-1); try { lib.sign(0); } catch {} });';
  const weak = await run.attempt({ "test/lib.test.js": suite(first, empty) });
  expect(weak).toMatchObject({
    status: "rejected",
    code: "weak_tests",
    reason: expect.stringContaining("src/lib.js:3"),
  });
  const real = 'test("more", () => { assert.equal(lib.sign(-1), "negative"); assert.throws(() => lib.sign(0)); });';
  expect(await run.attempt({ "test/lib.test.js": suite(first, real) })).toMatchObject({ status: "keep" });
});
