import { readFileSync } from "node:fs";
import { join } from "node:path";
import { improvement } from "../../src/verdict/change.ts";
import { seededRandom } from "../../src/verdict/random.ts";
import type { Direction } from "../../src/verdict/types.ts";

export interface Run {
  /** Who published it. Groups weigh the same, however many runs each has. */
  group: string;
  direction: Direction;
  /** The best kept value after each attempt; first the baseline. */
  bests: number[];
  /** Where LoopGain 0.6.4 stops, as the data records it. */
  loopgain?: number | null;
}

export function realRuns(folder: string): Run[] {
  const lines = readFileSync(join(folder, "runs.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => {
    const { group, direction, baseline, attempts, loopgain_stop } = JSON.parse(line);
    const bests = [baseline];
    for (const { value, status } of attempts) {
      const best = bests.at(-1);
      bests.push(status === "keep" && value !== null && improvement(direction, best, value) > 0 ? value : best);
    }
    return { group, direction, bests, loopgain: loopgain_stop };
  });
}

/** Runs of 15 to 150 attempts, whose gains are heavy-tailed and grow rarer and smaller at each group's own pace. */
export function syntheticRuns(groups = 100, runsEach = 10): Run[] {
  const random = seededRandom(5);
  return Array.from({ length: groups }).flatMap((_, group) => {
    const [hitRate, pace] = [0.2 + 0.4 * random(), 4 + 30 * random()];
    const runs = Array.from({ length: runsEach }, (): Run => {
      const bests = [100];
      for (let attempts = Math.round(15 * 10 ** random()); bests.length <= attempts; ) {
        const ease = pace / (pace + bests.length);
        const gain = random() < hitRate * ease ? 0.002 * ease * 100 ** random() : 0;
        bests.push(Number(bests.at(-1)) * (1 - gain));
      }
      return { group: String(group), direction: "lower", bests };
    });
    return runs.filter(({ bests }) => bests.at(-1) !== bests[0]);
  });
}
