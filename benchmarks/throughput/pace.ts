import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseLedger } from "../../src/store/ledger-format.ts";
import { project } from "../engine/project.ts";

const LEDGER = "repo/.deeploop/t/results.tsv";

/** A repository whose deterministic metric waits for `wait` seconds, between the baseline and the last row. */
export function waitingProject(wait, experiments) {
  const sum = `awk '{ sum += $1 } END { printf "%d\\n", sum }' src/*`;
  const metric = {
    name: "value",
    direction: "lower",
    command: `[ ! -e ~/begun ] || [ "$(wc -l < ~/${LEDGER})" -gt ${experiments + 1} ] || sleep ${wait}; ${sum}`,
  };
  return project({ plan: { metric, limits: { experiments } } });
}

/** Drives a run with an agent that only waits, and each fifth of whose changes is a gain if it `wins`. */
export async function pace(box, { lanes = 1, think = 0, wins = false, more = [] }) {
  const agent = [
    'touch ~/begun; echo >> ~/"turns$DEEPLOOP_LANE"; turn=$(wc -l < ~/"turns$DEEPLOOP_LANE")',
    `sleep ${think}`,
    `echo $(( ${Number(wins)} && (turn + DEEPLOOP_LANE) % 5 == 0 ? -1 : 1 )) > "src/$DEEPLOOP_LANE-$((turn))"`,
  ].join("; ");
  await box.json("run", ...box.startArgs("t").slice(1), "--lanes", String(lanes), "--agent-command", agent, ...more);
  const file = join(box.dir, LEDGER);
  const [baseline, ...rows] = parseLedger(readFileSync(file, "utf8"), file).rows;
  const hours = (Date.parse(rows.at(-1).time) - Date.parse(baseline.time)) / 3_600_000;
  return { experiments: rows.length / hours, keeps: rows.filter(({ status }) => status === "keep").length / hours };
}

export function report(name, { experiments, keeps }, one) {
  const rate = (value, base) => `${Math.round(value)} (${(value / base).toFixed(2)} times)`;
  const kept = keeps > 0 ? `, keeps an hour ${rate(keeps, one.keeps)}` : "";
  console.log(`  ${name.padEnd(10)} experiments an hour ${rate(experiments, one.experiments)}${kept}`);
}
