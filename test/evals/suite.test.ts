import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readCoverage } from "../../src/evals/readers/coverage.ts";
import { readJunit } from "../../src/evals/readers/junit.ts";
import { project, SAVED_FORMS } from "./support.ts";

// The fixtures are what each tool wrote for one small suite, with the machine's own paths replaced.
const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
const junit = { mode: "tests", command: "cp saved report; exit 1", junit: "report" };
const coverage = { mode: "tests", command: "cp saved report", coverage: "report" };

const SUITES = [
  ["vitest.junit.xml", [4, 1, 1], "v/auth.test.mjs > check > refuses <short> & café"],
  ["jest.junit.xml", [4, 1, 1], "check refuses <short> & café"],
  ["node.junit.xml", [4, 1, 2], "check > refuses <short> & café"],
  ["pytest.junit.xml", [3, 2, 2], "tests.test_check.TestCheck > test_short[<\\xe9>]"],
];
const COVERAGE = [
  ["vitest.lcov", "src/auth.js", 5 / 6, 3 / 4],
  ["vitest.cobertura.xml", "src/auth.js", 5 / 6, 3 / 4],
  ["jest.lcov", "src", 6 / 7, 3 / 4],
  ["jest.cobertura.xml", "src/**", 6 / 7, 3 / 4],
  ["node.lcov", "./src/", 9 / 11, 7 / 8],
  ["coveragepy.lcov", "auth", 5 / 6, 3 / 4],
  ["coveragepy.cobertura.xml", "auth", 5 / 6, 3 / 4],
];

describe.each(Object.entries(SAVED_FORMS))("a report %s", (_, save) => {
  test.each(SUITES)("%s", async (file, [passed, failed, skipped], name) => {
    const seen = await project({ saved: save(fixture(file)) }).metric(junit);
    expect(seen).toMatchObject({ value: passed, extras: { failed, skipped }, tests: { [name]: "passed" } });
    expect(Object.keys(seen.tests)).toHaveLength(passed + failed + skipped);
  });

  test.each(COVERAGE)("%s", async (file, paths, lines, branches) => {
    const seen = await project({ saved: save(fixture(file)) }).metric({ ...coverage, paths });
    expect(seen.value).toBeCloseTo(100 * lines);
    expect(seen.extras.branch_coverage).toBeCloseTo(100 * branches);
  });
});

test.each([...SUITES, ...COVERAGE])("%s is refused wherever it is cut", (file) => {
  const text = fixture(file).trimEnd();
  for (let length = 0; length < text.length; length += 7) {
    const cut = text.slice(0, length);
    // Between two records, lcov has no mark to miss. The engine notices the files that went.
    if (cut.trimEnd().endsWith("end_of_record")) continue;
    const read = () => (file.includes("junit") ? readJunit(cut, file, "/") : readCoverage([cut], file, "/"));
    expect(read, `cut at ${length}`).toThrow(/cut short|not JUnit|not Cobertura/);
  }
});

test("failing tests fail a guard with no bound and a coverage goal, even on exit 0", async () => {
  const box = project({ saved: fixture("node.junit.xml"), lcov: fixture("node.lcov") });
  const failure = { ok: false, code: "failed", reason: "failed in check > is wrong" };
  expect(await box.guard({ ...junit, command: "cp saved report" })).toMatchObject(failure);
  expect(await box.metric({ ...junit, command: "cp saved report; cp lcov l", coverage: "l" })).toMatchObject(failure);
  expect(await box.guard({ ...junit, measure: "failed", max: 1 })).toMatchObject({ ok: true, value: 1 });
});

test("an exit code that no failing test explains is a crash, and so is an empty suite", async () => {
  const passing = project({ saved: '<testsuite><testcase name="a"/></testsuite>' });
  expect(await passing.metric(junit)).toMatchObject({ code: "failed", reason: "exited with code 1" });
  const empty = project({ saved: "<testsuites/>" });
  expect(await empty.metric({ ...junit, command: "cp saved report" })).toMatchObject({ reason: "ran no tests" });
});

test("in a folder of reports, only those just written count", async () => {
  const suite = (name) => `<testsuite><testcase classname="app.Test" name="${name}"/></testsuite>`;
  const box = project({ "out/old.xml": suite("old"), a: suite("a"), b: suite("b") });
  const seen = await box.metric({ mode: "tests", command: "cp a out/a.xml; cp b out/b.xml", junit: "out" });
  expect(seen.tests).toEqual({ "app.Test > a": "passed", "app.Test > b": "passed" });
});

test("paths narrow the count of tests, and a path that matches nothing says what there is", async () => {
  const box = project({ saved: fixture("pytest.junit.xml") });
  expect((await box.metric({ ...junit, paths: "tests/test_check.py" })).value).toBe(3);
  const { reason } = await project({ saved: fixture("jest.lcov") }).metric({ ...coverage, paths: "lib" });
  expect(reason).toMatch(/in lib. Its report names src\/auth.js, src\/other.js$/);
});

test("a workspace package's report names files from the repository's root", async () => {
  const box = project({ saved: fixture("jest.lcov"), "packages/a/src/auth.js": "", "packages/a/coverage/.keep": "" });
  const report = "packages/a/coverage/lcov.info";
  const seen = await box.metric({ mode: "tests", command: `cp saved ${report}`, coverage: report, paths: "packages" });
  expect(seen.coverage).toMatchObject({ "packages/a/src/auth.js": { missed: [6] } });
});

test("a file reported twice is covered where either run covered it", () => {
  const record = (first, second) => `SF:a.js\nDA:1,${first}\nDA:2,${second}\nDA:3,0\nend_of_record\n`;
  const merged = readCoverage([record(1, 0) + record(0, 1)], "lcov.info", "/");
  expect(merged).toMatchObject({ "a.js": { covered: [1, 2], missed: [3] } });
});
