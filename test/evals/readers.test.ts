import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readCoverage } from "../../src/evals/readers/coverage.ts";
import { readJsonPath } from "../../src/evals/readers/json-path.ts";
import { byName, readJunit } from "../../src/evals/readers/junit.ts";
import { Lines } from "../../src/evals/readers/lines.ts";
import { MetricLines } from "../../src/evals/readers/metric-lines.ts";
import { PatternMatches } from "../../src/evals/readers/pattern.ts";
import { Unreadable } from "../../src/evals/unreadable.ts";
import { damaged, resultOrRefusal } from "../support/damage.ts";

const fixtures = (...names) => names.map((name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8"));
const junit = (text) => byName(readJunit(text, "report", "/project"));
const coverage = (text) => readCoverage([text], "report", "/project");

/** Well-formed XML of the reports' own tags, in any arrangement. */
const { element } = fc.letrec((tie) => ({
  element: fc
    .tuple(
      fc.constantFrom(
        ..."testsuites testsuite testcase failure coverage sources source packages package classes class lines line".split(
          " ",
        ),
      ),
      fc.constantFrom("", ' name="a"', ' filename="a.js"', ' number="1" hits="x"', ' condition-coverage="(3/1)"'),
      fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom("", "text"),
        fc.array(tie("element"), { maxLength: 3 }).map((all) => all.join("")),
      ),
    )
    .map(([tag, attributes, inner]) => `<${tag}${attributes}>${inner}</${tag}>`),
}));

async function fuzz(texts, read, check) {
  const property = fc.asyncProperty(texts, async (text) => {
    const result = await resultOrRefusal(() => read(text), " ", Unreadable);
    if (result !== undefined) check(result);
  });
  await fc.assert(property, { seed: 11, numRuns: 500 });
}

describe("damaged input gives a result or names the fault", () => {
  test("JUnit", () => {
    const reports = fixtures("jest.junit.xml", "node.junit.xml", "pytest.junit.xml", "vitest.junit.xml");
    const arranged = element.map((inner) => `<testsuite>${inner}</testsuite>`);
    return fuzz(fc.oneof(damaged(reports), element, arranged), junit, (outcomes) => {
      for (const outcome of Object.values(outcomes)) expect(["passed", "failed", "skipped"]).toContain(outcome);
    });
  });

  test("lcov and Cobertura", () => {
    const reports = fixtures("jest.lcov", "coveragepy.lcov", "vitest.cobertura.xml", "coveragepy.cobertura.xml");
    const arranged = element.map(
      (inner) =>
        `<coverage><sources>${inner}</sources><packages><package><classes><class><lines>${inner}</lines></class></classes></package></packages></coverage>`,
    );
    return fuzz(fc.oneof(damaged(reports), element, arranged), coverage, (files) => {
      for (const { covered, missed } of Object.values(files)) expect([...covered, ...missed]).not.toContain(Number.NaN);
    });
  });

  test("JSON, and a path into it", () => {
    const paths = damaged(["$.results[0].mean", "$..mean", "$.results[?@.mean > 0].mean", "$[?match(@.a, 'b')]"]);
    const inputs = fc.tuple(damaged(fixtures("hyperfine.json")), paths);
    return fuzz(
      inputs,
      ([text, path]) => readJsonPath(text, path),
      (value) => expect(Number.isFinite(value)).toBe(true),
    );
  });

  test.each([
    ["METRIC lines", () => new MetricLines("ms"), (reader, text) => reader.result(text).value],
    ["a pattern", () => new PatternMatches("ms=(\\S+)"), (reader) => reader.result("last")],
  ])("%s", (_, make, result) => {
    const read = (text) => {
      const reader = make();
      const lines = new Lines((line) => reader.add(line));
      for (const byte of Buffer.from(text)) lines.add(Buffer.of(byte));
      lines.end();
      return result(reader, text);
    };
    const outputs = damaged(["warming up\nMETRIC ms=12.5 ms\nMETRIC kb=3\n", "12.5\n"]);
    return fuzz(outputs, read, (value) => expect(Number.isFinite(value)).toBe(true));
  });
});

test("elements with no attribute, and a source with one, are read", () => {
  expect(Object.values(junit("<testsuite><testcase/></testsuite>"))).toEqual(["passed"]);
  const classes = '<classes><class filename="a.js"><lines><line number="1" hits="2"/></lines></class></classes>';
  const report = `<coverage><sources><source kind="x">src</source></sources><packages><package>${classes}</package></packages></coverage>`;
  expect(coverage(report)["a.js"].covered).toEqual([1]);
  expect(() => coverage(report.replace(' hits="2"', ""))).toThrow(/a line of a.js has no number or no count/);
});

test("nesting is read up to the limit, and refused past it", () => {
  const nested = (depth) => `${'{"a":'.repeat(depth - 1)}{"n":7}${"}".repeat(depth - 1)}`;
  expect(readJsonPath(nested(100), "$..n")).toBe(7);
  expect(() => readJsonPath(nested(101), "$..n")).toThrow(/more than 100 levels/);
  expect(() => junit(`${"<testsuite>".repeat(5000)}${"</testsuite>".repeat(5000)}`)).toThrow(/more than 100 levels/);
});

test("a long run of spaces does not hold up lcov", () => {
  expect(coverage(`TN:${" ".repeat(2_000_000)}x\nSF:a.js\nDA:1,1\nend_of_record\n`)["a.js"].covered).toEqual([1]);
});
