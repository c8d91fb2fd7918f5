import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readHistory } from "../../src/replay/ledger.ts";
import { replay } from "../../src/replay/replay.ts";
import { HEADER } from "../../src/store/ledger-format.ts";
import { damaged, misshapen, resultOrRefusal } from "../support/damage.ts";
import { sandbox } from "../support/sandbox.ts";

const RESULTS = [
  [9.5, "keep"],
  [8.25, "keep"],
  [0, "crash"],
  [8.5, "discard"],
  [7, "keep"],
];
const ENTRIES = [
  { type: "config", metricName: "ms", bestDirection: "lower" },
  ...RESULTS.map(([metric, status], run) => ({ run, metric, status, segment: 0 })),
];
const jsonLines = (entries) =>
  [entries]
    .flat()
    .map((entry) => `${JSON.stringify(entry)}\n`)
    .join("");
const TABLE = `commit\tval_bpb\tstatus\n${RESULTS.map((row, index) => `c0ffee${index}\t${row.join("\t")}\n`).join("")}`;
const ownRow = (cells) =>
  `${HEADER.trim()
    .split("\t")
    .map((column) => cells[column] ?? "")
    .join("\t")}\n`;
const OWN = RESULTS.reduce((text, [value, status], experiment) => {
  const fixed = { commit: "a".repeat(40), anchor: "b".repeat(40), metric: "ms", direction: "lower" };
  return text + ownRow({ ...fixed, experiment, value, status: experiment === 0 ? "baseline" : status });
}, HEADER);

function reader() {
  const file = join(sandbox({}).dir, "ledger");
  return (text) => {
    writeFileSync(file, text);
    return readHistory(file, {});
  };
}

test("a damaged ledger is replayed, or refused by name", async () => {
  const read = reader();
  const samples = [TABLE, TABLE.replaceAll("\t", ","), OWN, jsonLines(ENTRIES), JSON.stringify(ENTRIES, null, 1)];
  const ledgers = fc.oneof(damaged(samples, ["keep", "baseline"]), misshapen(ENTRIES).map(jsonLines));
  const property = fc.asyncProperty(ledgers, async (text) => {
    const history = await resultOrRefusal(() => read(text), "ledger");
    if (!history) return;
    const { best, saved, missed } = replay(history, "thrifty");
    expect([best, saved.share, missed.share].every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { seed: 5, numRuns: 1500 });
});

test("statuses typed in full-width letters are understood", () => {
  const read = reader();
  expect(read(TABLE.replaceAll("keep", "ｋｅｅｐ"))).toEqual(read(TABLE));
});

test.each(
  [
    ["100000 rows", "\n".repeat(30_000_000)],
    ["100000 rows", `[${"{},".repeat(200_000)}{}]`],
    ["200 columns", `${"1,".repeat(200_000)}keep\n`],
    ["100 levels", `[${'{"a":['.repeat(4_000_000)}`],
    ["100 levels", `{"metric":1}\n{"a":${"[".repeat(30_000_000)}`],
    ["32 MiB", " ".repeat(34_000_000)],
  ].map(([limit, text]) => ({ limit, text })),
)("a ledger past the limit of $limit is refused", ({ limit, text }) => {
  expect(() => reader()(text)).toThrow(limit);
});
