import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readLedger } from "../../src/store/ledger.ts";
import { formatRow } from "../../src/store/ledger-format.ts";
import { seededRandom } from "../../src/verdict/random.ts";

const VERBS = ["Cache", "Batch", "Inline", "Skip", "Precompute", "Reuse", "Stream", "Memoise"];
const THINGS = ["the token table", "the score of each hit", "buffers in the parser", "stop words", "the posting lists"];

/** Appends seeded synthetic verdicts to a started run's ledger. Every row names the baseline's commit. */
export function lengthen(dir, count, seed = 1) {
  const random = seededRandom(seed);
  const pick = (words) => words[Math.floor(random() * words.length)];
  const { layout, rows } = readLedger({ dir });
  let level = rows[0].value;
  const lines = Array.from({ length: count }, (_, index) => {
    const [luck, reach] = [random(), 0.004 + random() * 0.012];
    const status =
      luck < 1.6 / Math.sqrt(index + 12) ? "keep" : pick([..."ddddddddddddddicr"].map((key) => KINDS[key]));
    const sizes = { keep: reach * 1.2 + (random() * 0.3) / (1 + index / 5), discard: 0.002 - random() ** 3 * 0.15 };
    const change = { ...sizes, inconclusive: reach * 0.8 }[status] ?? null;
    const value = change === null ? null : level * (1 - change);
    if (status === "keep") level = value;
    const row = {
      ...rows[0],
      ...{ experiment: rows.length + index, status, value, change, code: status, patch: "" },
      ...{ low: change && change - reach, high: change && change + reach, samples: change ? 24 : 0, seconds: 31 },
      reason: REASONS[status],
      hypothesis: `${pick(VERBS)} ${pick(THINGS)}, since the profile shows most of the time there`,
    };
    return formatRow(row, layout);
  });
  appendFileSync(join(dir, "results.tsv"), lines.join(""));
}

const KINDS = { d: "discard", i: "inconclusive", c: "crash", r: "rejected" };
const REASONS = {
  keep: "It is better than the anchor.",
  discard: "It is no better than the anchor.",
  inconclusive: "It looked better, but noise hid the answer.",
  crash: "The metric exited with code 1.",
  rejected: 'The guard "tests" exited with code 1.',
};
