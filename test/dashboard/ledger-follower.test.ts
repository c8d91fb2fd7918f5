import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LedgerFollower } from "../../src/dashboard/ledger-follower.ts";
import { readLedger } from "../../src/store/ledger.ts";
import { lengthen } from "../support/long-run.ts";
import { startedRun } from "../support/run.ts";

test("following a ledger gives what reading it whole gives, however it grows or is saved again", async () => {
  const { records: dir } = await startedRun();
  const file = join(dir, "results.tsv");
  const original = readFileSync(file);
  const rewrite = (change) => writeFileSync(file, change(readFileSync(file, "utf8")));
  const steps = {
    grow: () => lengthen(dir, 2),
    blank: () => appendFileSync(file, "\n"),
    crlf: () => rewrite((text) => text.replace(/\r?\n/g, "\r\n")),
    bom: () => rewrite((text) => text.replace(/^\uFEFF?/, "\uFEFF")),
    reword: () => rewrite((text) => text.replace("the profile", "é profile")),
    halfWritten: (follower) => {
      lengthen(dir, 1);
      const whole = readFileSync(file);
      writeFileSync(file, whole.subarray(0, -9));
      expect(follower.read().rows).toEqual(readLedger({ dir }).rows);
      writeFileSync(file, whole);
    },
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...Object.keys(steps)), { minLength: 3, maxLength: 8 }), (names) => {
      writeFileSync(file, original);
      const follower = new LedgerFollower({ dir });
      for (const name of names) {
        steps[name](follower);
        expect(follower.read().rows).toEqual(readLedger({ dir }).rows);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
