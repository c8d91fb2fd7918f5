import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DeeploopError } from "../../src/base/errors.ts";
import { digestRow } from "../../src/store/digest.ts";
import { formatRow, HEADER, OWN_LAYOUT, parseLedger } from "../../src/store/ledger-format.ts";

const rowOf = (experiment, fields = {}) => ({
  ...{ experiment, status: experiment === 0 ? "baseline" : "discard", commit: "a".repeat(40), anchor: "b".repeat(40) },
  ...{ value: -1.5, change: -0.25, low: null, high: null, samples: 1, seconds: 0.1, tokens: 0, dollars: 0, elapsed: 1 },
  ...{
    time: "2027-01-02T00:00:00.000Z",
    metric: "ms",
    direction: "lower",
    code: "no_gain",
    reverts: null,
    patch: "p1-2",
  },
  ...{ reason: "No better; really.", hypothesis: 'Use "a", then b', ...fields },
});
const ledgerOf = (rows) => HEADER + rows.map((row) => formatRow(row, OWN_LAYOUT)).join("");
const awkward = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..."\\tnru0'\"=+-@ \t\r\n") }),
);
const options = { seed: 1, numRuns: 300 };

test("any text and any number come back unchanged, on one line, and never as a formula", () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  fc.assert(
    fc.property(awkward, number, (hypothesis, value) => {
      const row = rowOf(0, { hypothesis, value });
      const ledger = ledgerOf([row]);
      expect(ledger.split(/[\r\n]/)).toHaveLength(3);
      expect(parseLedger(ledger, "results.tsv").rows).toEqual([row]);
      const [cells] = parse(ledger, { delimiter: "\t", columns: true });
      expect(cells.hypothesis).not.toMatch(/^\s*[=+\-@]/);
      expect(cells.value).toBe(String(value));
    }),
    options,
  );
});

test("a ledger cut anywhere has just its whole rows", () => {
  const ledger = ledgerOf([0, 1, 2].map((experiment) => rowOf(experiment)));
  for (let end = HEADER.length; end <= ledger.length; end++) {
    const cut = ledger.slice(0, end);
    expect(parseLedger(cut, "results.tsv").rows).toHaveLength(cut.split("\n").length - 2);
  }
});

test("a ledger that a spreadsheet saved again reads the same, and is added to in its own layout", () => {
  const rows = [rowOf(0), rowOf(1)];
  const cells = parse(ledgerOf(rows), { delimiter: "\t" }).map((line, index) => [
    index ? "" : "Mine",
    ...line.reverse(),
  ]);
  cells[0] = cells[0].map((name) => name.toUpperCase());
  const saved = `\r\n${stringify(cells, { delimiter: ";", quoted: true, record_delimiter: "\r\n" })};;;\r\n`;
  const { layout } = parseLedger(saved, "results.tsv");
  expect(parseLedger(saved + formatRow(rowOf(2), layout), "results.tsv").rows).toEqual([...rows, rowOf(2)]);
});

test("damage anywhere gives rows or an error that names the line", () => {
  const ledger = ledgerOf([rowOf(0), rowOf(1)]);
  fc.assert(
    fc.property(fc.nat(ledger.length), fc.nat(9), awkward, (at, cut, junk) => {
      try {
        expect(
          parseLedger(ledger.slice(0, at) + junk + ledger.slice(at + cut), "results.tsv").rows.length,
        ).toBeLessThan(3);
      } catch (error) {
        expect(error).toBeInstanceOf(DeeploopError);
        expect(error.message).toMatch(/^results\.tsv, line \d+: /);
      }
    }),
    options,
  );
});

test("the digest of a long run is no larger than that of a short one", () => {
  const sizeAt = (length) => {
    const rows = Array.from({ length }, (_, n) =>
      rowOf(n, { hypothesis: "x".repeat(4000), ...(n % 3 === 1 && { status: "keep" }) }),
    );
    return JSON.stringify(rows.reduce((digest, row) => digestRow(digest, row, 0), undefined)).length;
  };
  expect(sizeAt(2000)).toBeLessThan(sizeAt(100) * 1.1);
});
