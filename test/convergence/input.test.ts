import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { numbersIn } from "../../src/cli/commands/convergence/numbers.ts";
import { createMonitor } from "../../src/convergence/index.ts";
import { damaged, resultOrRefusal } from "../support/damage.ts";

const read = (chunks) => Readable.from(numbersIn(Readable.from(chunks, { objectMode: false }))).toArray();

test("damaged input gives readings, or is refused with its line", async () => {
  const inputs = fc.tuple(
    damaged(["12\n7.5\n\n-3e2\n0\n", "1e308\n-1e308\n1e308\n"]),
    fc.constantFrom("verify-revise", "optimisation"),
  );
  const property = fc.asyncProperty(inputs, async ([text, kind]) => {
    const values = await resultOrRefusal(() => read([...Buffer.from(text)].map((byte) => Buffer.of(byte))), "stdin");
    const monitor = createMonitor({ kind });
    for (const value of values ?? []) expect(monitor.observe(value).reason).not.toMatch(/NaN|undefined/);
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

test("a BOM, colour, Windows line ends and a missing last one change nothing", async () => {
  expect(await read(["\uFEFF3\r\n\x1b[33m2\x1b[39m\r\n 1"])).toEqual([3, 2, 1]);
});

test("an endless line is refused", async () => {
  const endless = {
    *[Symbol.iterator]() {
      for (;;) yield "1";
    },
  };
  await expect(read(endless)).rejects.toThrow("stdin, line 1: longer than the limit of 1000 characters");
});
