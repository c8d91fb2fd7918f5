import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Lines } from "../../src/evals/readers/lines.ts";
import { project, SAVED_FORMS } from "./support.ts";

const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
const printing = (out, spec) => project({ out }).metric({ command: "cat out", ...spec });

test.each([
  ["warming up\nMETRIC ms=12.5\ndone\n", 12.5],
  ["\uFEFFMETRIC ms=12.5\r\n", 12.5],
  ["\x1b[1mMETRIC\x1b[0m ms=\x1b[32m12.5\x1b[0m", 12.5],
  ["10%\r100%\r  METRIC MS = -1.5e-3 ms\n", -0.0015],
  ["METRIC ms=81%\n", 81],
  ["+ echo METRIC ms=3\nMETRIC ms=3\n", 3],
  ["\n  0\n", 0],
])("reads %j", async (out, value) => {
  expect(await printing(out)).toMatchObject({ ok: true, value });
});

test.each([
  ["", "no_value"],
  ["took 12 ms", "no_value"],
  ["1\n2\n", "no_value"],
  ["METRIC ms=", "not_finite"],
  ["METRIC ms=NaN", "not_finite"],
  ["-Infinity", "not_finite"],
  ["METRIC ms=1e999", "not_finite"],
  ["METRIC ms=0x10", "not_finite"],
  ["METRIC ms=1,234", "not_finite"],
  ["METRIC ms=1 234", "not_finite"],
  ["METRIC ms=1\nMETRIC ms=1\n", "two_values"],
  ["METRIC ms=1\nno newline here METRIC ms=90\n", "two_values"],
])("never scores %j", async (out, code) => {
  expect(await printing(out)).toMatchObject({ ok: false, code });
});

test("records other names, and lists them when the wanted one is missing", async () => {
  expect((await printing("METRIC kb=4\nMETRIC ms=1\nMETRIC bad=x\n")).extras).toEqual({ kb: 4 });
  expect((await printing("METRIC time=4\n")).reason).toMatch(/it gave only time$/);
});

test("a good number is no score after a failure, a timeout or a rival on stderr", async () => {
  const { metric } = project();
  expect(await metric({ command: "echo 5; exit 1" })).toMatchObject({ code: "failed", reason: "exited with code 1" });
  expect(await metric({ command: "echo 5; sleep 30", timeout: 0.1 })).toMatchObject({ code: "timeout" });
  expect(await metric({ command: "echo METRIC ms=5; echo METRIC ms=1 >&2" })).toMatchObject({ code: "two_values" });
});

test("finds a line in the middle of output too long to keep", async () => {
  const noise = "head -c 20000000 /dev/zero | tr '\\0' x; echo";
  const seen = await project().metric({ command: `${noise}; echo METRIC ms=7; ${noise}` });
  expect(seen.value).toBe(7);
  expect(seen.output.length).toBeLessThan(2e6);
});

test("lines come out the same wherever the chunks are cut", () => {
  const cuts = fc.array(fc.nat(200));
  const lines = fc.array(fc.stringMatching(/^[a-zé=0-9 ]{1,20}$/), { maxLength: 10 });
  const property = fc.property(lines, cuts, (written, offsets) => {
    const bytes = Buffer.from(written.map((line) => `\x1b[1m${line}\x1b[0m`).join("\r\n"));
    const seen = [];
    const stream = new Lines((line) => seen.push(line));
    const edges = [0, ...offsets.sort((a, b) => a - b)];
    for (const [index, from] of edges.entries()) stream.add(bytes.subarray(from, edges[index + 1]));
    stream.end();
    expect(seen).toEqual(written);
  });
  fc.assert(property, { seed: 1 });
});

test("a pattern must match once, unless the plan picks a match", async () => {
  const log = "epoch 1 loss 0.9\nepoch 2 loss 0.4\n";
  const pattern = "loss (\\S+)";
  expect(await printing(log, { pattern })).toMatchObject({ code: "two_values" });
  expect(await printing(log, { pattern, match: "Last" })).toMatchObject({ value: 0.4 });
  expect(await printing(log, { pattern, match: "first" })).toMatchObject({ value: 0.9 });
  expect(await printing("diverged", { pattern })).toMatchObject({ code: "no_value" });
});

describe.each(Object.entries(SAVED_FORMS))("hyperfine's output %s", (_, save) => {
  test("is read by JSON path, from output or a file, and by pattern", async () => {
    const { metric } = project({ json: save(fixture("hyperfine.json")), text: save(fixture("hyperfine.txt")) });
    const json_path = "results[0].median";
    expect((await metric({ command: "echo '> npm banner'; cat json", json_path })).value).toBe(0.011299088);
    expect((await metric({ command: "cp json $TMPDIR/r", file: "$TMPDIR/r", json_path })).value).toBe(0.011299088);
    expect((await metric({ command: "cat text", pattern: "Time.*?([\\d.]+) ms" })).value).toBe(11.3);
  });
});

test.each([
  ['{"a":[1,2', "$.a[0]", "bad_report"],
  ['{"a":[1,2]}', "$.a[*]", "two_values"],
  ['{"a":null}', "$.a", "not_finite"],
  ['{"a":1}', "$.b", "no_value"],
  ['{"a":1}', "$.[", "bad_eval"],
])("never scores the JSON %s at %s", async (out, json_path, code) => {
  expect(await printing(out, { json_path })).toMatchObject({ ok: false, code });
});

test("a file left by an earlier run is never read, and is left as it was", async () => {
  const box = project({ "score.txt": "99\n" });
  const modified = () => Math.round(statSync(join(box.repo, "score.txt")).mtimeMs / 10);
  const before = modified();
  expect(await box.metric({ command: "true", file: "score.txt" })).toMatchObject({ code: "stale_report" });
  expect([box.read("score.txt"), Math.abs(modified() - before) <= 1]).toEqual(["99\n", true]);
  expect(await box.metric({ command: "echo 99 > score.txt", file: "score.txt" })).toMatchObject({ value: 99 });
  expect(await box.metric({ command: "true", file: "other.txt" })).toMatchObject({ reason: "did not write other.txt" });
});

test("wall time is the command's own", async () => {
  expect((await project().metric({ command: "sleep 0.1", wall_time: true })).value).toBeGreaterThanOrEqual(0.09);
});

test("a guard with no bound needs no number, and one with a bound does", async () => {
  const { guard } = project();
  expect(await guard({ command: "echo fine" })).toMatchObject({ ok: true, value: null });
  expect(await guard({ command: "echo fine", max: 0 })).toMatchObject({ code: "no_value" });
});
