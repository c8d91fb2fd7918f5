import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { readHistory } from "../../src/replay/ledger.ts";
import { replay } from "../../src/replay/replay.ts";
import { formatRow, HEADER, OWN_LAYOUT } from "../../src/store/ledger-format.ts";
import { sandbox } from "../support/sandbox.ts";

/** Gains at experiments 1 and 3, a long drought, and a last gain at 31 that the monitor does not wait for. */
const RESULTS = [
  [2000.5, "keep"],
  [1600.5, "keep"],
  [0, "crash"],
  [1500.5, "keep"],
  ...Array.from({ length: 27 }, (_, index) => [1510.25 + ((index * 37) % 90), "discard"]),
  [1375.5, "keep"],
  [1400.5, "discard"],
];
const EXPECTED = { baseline: 2000.5, direction: "lower", stop_at: 22, best: 1500.5, saved: 10, missed: 0.2 };

const rows = (number = String, results = RESULTS) => [
  ["commit", "latency", "memory_gb", "status", "description"],
  ...results.map(([value, status], index) => [
    `c0ffee${index}`,
    number(value),
    40 + (index % 3),
    status,
    `idea ${index}`,
  ]),
];
const table = (cells, delimiter = "\t") => `${cells.map((row) => row.join(delimiter)).join("\n")}\n`;
const lines = (entries) => `${entries.map((entry) => JSON.stringify(entry)).join("\n")}\n`;
const config = (metricName) => ({ type: "config", metricName, bestDirection: "lower" });
const results = (scale = 1) => RESULTS.map(([metric, status], run) => ({ run, metric: metric * scale, status }));

function history(text, hints = {}) {
  const folder = mkdtempSync(join(tmpdir(), "deeploop-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "ledger"), text);
  return readHistory(join(folder, "ledger"), hints);
}

function summary(text, hints) {
  const read = history(text, hints);
  const { stop_at, best, saved, missed } = replay(read, "balanced");
  const { baseline, direction } = read;
  return { baseline, direction, stop_at, best, saved: saved.experiments, missed: Number(missed.share.toFixed(6)) };
}

describe("the same run is replayed alike when saved", () => {
  const [header, ...body] = rows();
  const numbered = body.map((row, index) => [index, ...row.slice(1)]);
  test.each([
    ["by autoresearch", table(rows())],
    ["on Windows", `\uFEFF${table(rows()).replaceAll("\n", "\r\n\r\n")}`],
    ["in capitals, with no last newline", table(rows()).toUpperCase().trimEnd()],
    [
      "as CSV with quoted thousands",
      table(
        rows((value) => `"${value.toLocaleString("en")}"`),
        ",",
      ),
    ],
    [
      "by a German spreadsheet",
      table(
        rows((value) => value.toLocaleString("de")),
        ";",
      ),
    ],
    [
      "as Markdown",
      table(
        [header, header.map(() => "---"), ...body].map((row) => ["", ...row, ""]),
        " | ",
      ),
    ],
    [
      "with units and a literal \\t",
      table(
        rows((value) => (value ? `${value} ms` : "FAIL")),
        "\\t",
      ),
    ],
    [
      "with a title, a comment and a second header",
      table([["My run"], ["# notes"], header, ...body.slice(0, 5), header, ...body.slice(5)]),
    ],
    ["with a stray quote", table(rows()).replace("idea 2", '"half a quote')],
    [
      "with other words for its statuses",
      table(rows()).replaceAll("keep", "✅ Kept").replaceAll("discard", "reverted"),
    ],
    ["with a row that never ran", table([...rows(), ["-", "pending", "", "pending", "next"]])],
    ["with no header", table(body)],
    [
      "newest first, in other columns",
      table([["run", ...header.slice(1)], ...numbered.toReversed()].map((row) => row.toReversed())),
    ],
    ["by pi-autoresearch", lines([config("ms"), ...results()])],
    ["by pi-autoresearch, cut short", `${lines([config("ms"), ...results()])}{"run":33,"met`],
    ["as a JSON array", JSON.stringify([config("ms"), ...results()], null, 2)],
  ])("%s", (_, text) => expect(summary(text)).toEqual(EXPECTED));
});

test("the metric and its direction are found from what was kept", () => {
  const cells = RESULTS.map(([value, status], index) => [
    index,
    (index * 7) % 5,
    value && 1e6 / value,
    index * 60,
    status,
  ]);
  const read = history(table([["iteration", "width", "S", "clock", "decision"], ...cells]));
  expect(read).toMatchObject({ metric: "S", direction: "higher" });
});

test("a new baseline on a larger workload is no loss, and another metric is set apart", () => {
  const log = lines([
    config("ms"),
    ...results().slice(0, 4),
    config("ms"),
    ...results(10).slice(3),
    config("kb"),
    ...results().slice(0, 2),
  ]);
  expect(summary(log)).toMatchObject({ stop_at: 22, saved: 10, missed: 0.2 });
  expect(history(log).notes.join()).toMatch(/also holds results for kb/);
  expect(history(log, { metric: "kb" }).experiments).toHaveLength(1);
});

describe("an unclear ledger is refused with its cause", () => {
  const scores = (...values) => table([["score", "status"], ...values.map((value) => [value, "keep"])]);
  const twins = table([
    ["a", "b", "status"],
    [5, 50, "keep"],
    [4, 40, "keep"],
    [6, 60, "discard"],
  ]);
  test.each([
    [scores(5, 4, 6), /direction of "score".*lowered it 1 and raised it 1.*--direction/, { direction: "higher" }],
    [twins, /could be "a", "b".*--metric/, { metric: "b" }],
    [scores("2 s", "900 ms", "800 ms"), /mixes units: "2 s" on line 2 and "900 ms" on line 3/],
    [scores("1.5", "1,25"), /mixes decimal marks/],
    [scores("2", "1,250"), /"1,250" on line 3, whose comma could mark thousands or decimals/],
    ["commit\tstatus\n", /no row of results/],
    ["", /no row of results/],
  ])("%j", (text, cause, hints) => {
    expect(() => history(text)).toThrow(cause);
    if (hints) expect(history(text, hints)).toMatchObject(hints);
  });
});

test("deeploop's own ledger is replayed with its plan, and a failing machine is no stall", async () => {
  const outages = Array(5).fill([null, "crash", "environment"]);
  let anchor = RESULTS[0][0];
  const ledger = [...RESULTS.slice(0, 6), ...outages, ...RESULTS.slice(6)].map(([value, status, code], experiment) => {
    const change = status === "keep" ? 1 - value / anchor : null;
    if (status === "keep") anchor = value;
    const commits = { commit: "a".repeat(40), anchor: "b".repeat(40) };
    const figures = {
      value,
      change,
      low: change,
      high: change,
      seconds: 2,
      tokens: 100,
      metric: "ms",
      direction: "lower",
    };
    return formatRow(
      { experiment, status: experiment ? status : "baseline", code, ...commits, ...figures },
      OWN_LAYOUT,
    );
  });
  const box = sandbox({ "results.tsv": HEADER + ledger.join("") });
  const saved = { experiments: 10, seconds: 20, tokens: 1000 };
  expect(await box.json(["replay", "results.tsv"])).toMatchObject({ stop_at: 27, code: "stall", saved });
  expect(summary(`A title\n${box.read("results.tsv")}`).stop_at).toBe(27);

  box.write({ "plan.json": { convergence: "thorough" } });
  expect(await box.json(["replay", "results.tsv"])).toMatchObject({ preset: "thorough", stop_at: null });
  const { stdout } = await box.cli(["replay", "results.tsv", "--target", "1550"]);
  expect(stdout).toMatch(/stopped after experiment 3, at 1500.5.*\n.*34 experiments.*\n.*1 later gain, 20.0%/);
});
