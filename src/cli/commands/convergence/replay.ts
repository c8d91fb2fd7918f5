import { resolve } from "node:path";
import { formatDuration, formatPercent, formatValue, oneLine, plural } from "../../../base/format.ts";
import { PRESETS, type Preset } from "../../../convergence/reading.ts";
import type { Hints } from "../../../replay/history.ts";
import { readHistory } from "../../../replay/ledger.ts";
import { type Replay, replay } from "../../../replay/replay.ts";
import type { Invocation, Output } from "../../command.ts";

interface Options extends Hints {
  preset?: Preset;
  target?: number;
}

export async function run({ args, options, cwd }: Invocation<Options>): Promise<Output> {
  const history = readHistory(resolve(cwd, String(args[0])), options);
  const { metric, direction, baseline, notes } = history;
  const target = options.target ?? history.target;
  const chosen = replay(history, options.preset ?? history.preset ?? "balanced", target);
  const others = PRESETS.filter((preset) => preset !== "off" && preset !== chosen.preset).map((preset) => {
    return replay(history, preset, target);
  });
  const experiments = history.experiments.length;
  const final = history.experiments.at(-1)?.best ?? baseline;
  const span = `from ${formatValue(baseline)} to ${formatValue(final)} in ${plural(experiments, "experiment")}`;
  const text = [
    `${oneLine(metric, 80)} (${direction} is better) went ${span}.`,
    "",
    ...inFull(chosen),
    "",
    ...others.map(inBrief),
    ...notes.map((note) => `Note: ${oneLine(note, 400)}`),
  ].join("\n");
  return { json: { ...chosen, metric, direction, baseline, final, experiments, others, notes }, text };
}

function inFull({ preset, stop_at, reason, best, saved, missed }: Replay): string[] {
  if (stop_at === null) return [`${preset} would still be going. ${reason}`];
  const savings = [`${plural(saved.experiments, "experiment")} (${formatPercent(saved.share)})`];
  if (saved.seconds) savings.push(`${formatDuration(saved.seconds)} of measuring`);
  if (saved.tokens) savings.push(plural(saved.tokens, "token"));
  const loss = `${plural(missed.gains, "later gain")}, ${formatPercent(missed.share)} of the whole`;
  return [
    `${preset} would have stopped after experiment ${stop_at}, at ${formatValue(best)}. ${reason}`,
    `  Saved:  ${savings.join(", ")}`,
    `  Missed: ${missed.gains === 0 ? "nothing" : loss}`,
  ];
}

function inBrief({ preset, stop_at, saved, missed }: Replay): string {
  if (stop_at === null) return `${preset} would still be going.`;
  const trade = `saving ${formatPercent(saved.share)} of the experiments and missing ${formatPercent(missed.share)} of the gain`;
  return `${preset} would have stopped after ${stop_at}, ${trade}.`;
}
