import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { damaged } from "../support/damage.ts";
import { casesIn, scanFiles } from "./support.ts";

const fixture = (name) => casesIn(readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), "utf8"));
const [loops, lookAlikes] = [fixture("loops"), fixture("look-alikes")];

/** A line that ends in `<- { fields }` is where a loop must be reported, with those fields. */
function expectedIn(files) {
  return Object.entries(files).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, index) => {
      const [, fields] = /<- (\{.*\})$/.exec(line) ?? [];
      return fields ? [{ path, line: index + 1, ...parse(fields) }] : [];
    }),
  );
}

const mapTexts = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));
const unmarked = (files) => mapTexts(files, (text) => text.replace(/ +<- \{.*\}$/gm, ""));

describe("finds", () => {
  test.each(loops)("%s", async (_, files) => {
    expect(await scanFiles(unmarked(files))).toMatchObject({ loops: expectedIn(files), skipped: [] });
  });
});

describe("leaves out", () => {
  test.each(lookAlikes)("%s", async (_, files) => {
    expect(await scanFiles(files)).toMatchObject({ files: Object.keys(files).length, loops: [], skipped: [] });
  });
});

test("a byte order mark and Windows line ends change nothing", async () => {
  for (const [, files] of loops) {
    const saved = mapTexts(unmarked(files), (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    expect((await scanFiles(saved)).loops).toMatchObject(expectedIn(files));
  }
});

test("a damaged file is scanned or skipped, and never both", async () => {
  const projects = fc.constantFrom(...loops).chain(([, files]) => {
    return fc.record(mapTexts(unmarked(files), (text) => damaged([text], ["$(", "`", "\n  "])));
  });
  const property = fc.asyncProperty(projects, async (files) => {
    const report = await scanFiles(files);
    expect(report.loops.filter(({ path }) => report.skipped.some((file) => file.path === path))).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});
