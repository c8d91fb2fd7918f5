import { finding, type Mark, THRESHOLD } from "./novelty.ts";
import { pingPong } from "./ping-pong.ts";
import type { Finding } from "./types.ts";

const SPAN = 24;
const LONG_SPAN = 40;
const FAILURES_UNTOUCHED = 4;
const FAILURES_DESPITE_CHANGES = 7;
const RESULTS_DESPITE_CHANGES = 10;
const UNDOS = 3;

/** The loop that `mark` completes, if any. `all` holds every agent's steps since the last alarm, `mark` last. */
export function findLoop(mark: Mark, all: readonly Mark[], changed: number): Finding | undefined {
  const own = all.filter(({ agent }) => agent === mark.agent);
  return (
    pingPong(mark, all) ??
    noProgress(mark, own) ??
    recurringFailure(mark, own, changed) ??
    unmoved(mark, own) ??
    undoing(mark, own)
  );
}

function noProgress(mark: Mark, own: readonly Mark[]): Finding | undefined {
  if (mark.score < THRESHOLD - 1e-9 || mark.weight <= 0) return undefined;
  const stale = own.slice(own.findLastIndex(({ score }) => score === 0) + 1).filter(({ weight }) => weight > 0);
  const shown = own.filter((one) => stale.includes(one) || stale.some(({ echoOf }) => echoOf === one.step));
  const count = (key: keyof Mark): number => new Set(shown.map((one) => one[key])).size;
  const most = (news: Mark["news"]): boolean => stale.filter((one) => one.news === news).length * 2 > stale.length;
  const times = `${shown.length} times`;
  if (shown.every(({ recipient }) => recipient) && count("call") > 1) {
    return finding("ping-pong", shown, `The same work was handed from agent to agent ${times}.`);
  }
  if (count("exact") === 1)
    return finding("repeat", shown, `The same ${mark.tool} call gave the same result ${times}.`);
  if (count("call") === 1) {
    return finding(
      "near-duplicate",
      shown,
      `One ${mark.tool} call was made ${times}, and only times or counters changed.`,
    );
  }
  if (stale.some((one) => shown.some((other) => isUndoOf(one, other)))) {
    return finding("undo", shown, "An edit is being made and undone, over and over.");
  }
  if (most("same-failure")) return finding("same-failure", shown, `Different calls failed in the same way ${times}.`);
  if (most("reread"))
    return finding("near-duplicate", shown, `${stale.length} calls returned only what was already seen.`);
  return finding("cycle", shown, "A cycle of calls is going round, and its results are all as before.");
}

/** One call keeps failing alike, while the agent only looks at other things. */
function recurringFailure(mark: Mark, own: readonly Mark[], changed: number): Finding | undefined {
  if (mark.outcome !== "failed" || mark.news !== "repeat" || mark.waiting) return undefined;
  const runs = own
    .slice(-SPAN)
    .filter(({ call, shape, step }) => call === mark.call && shape === mark.shape && step > changed);
  if (runs.length < FAILURES_UNTOUCHED) return undefined;
  return finding(
    "same-failure",
    runs,
    `One ${mark.tool} call failed in the same way ${runs.length} times, with nothing changed between.`,
  );
}

/** Change after change to the same few files leaves a result as it was. Real attempts earn more patience. */
function unmoved(mark: Mark, own: readonly Mark[]): Finding | undefined {
  const failed = mark.outcome === "failed";
  if (mark.news !== "recheck" || !(failed || mark.unsettled)) return undefined;
  const runs = own.slice(-LONG_SPAN).filter(({ call }) => call === mark.call);
  const same = runs.slice(runs.findLastIndex(({ result }) => result !== mark.result) + 1);
  if (same.length < (failed ? FAILURES_DESPITE_CHANGES : RESULTS_DESPITE_CHANGES)) return undefined;
  const files = new Set(
    own.filter(({ step, writes }) => writes && step > Number(same[0]?.step)).map(({ file }) => file),
  );
  if (files.size * 2 > same.length) return undefined;
  const message = `One ${mark.tool} call ${failed ? "failed in the same way" : "gave the same result"} ${same.length} times, whatever was changed between.`;
  return finding(failed ? "same-failure" : "repeat", same, message);
}

const isUndoOf = (mark: Mark, other: Mark): boolean => mark.edit !== undefined && mark.edit === other.inverse;

/** Edits taken back with nothing learned from them. Adding a print, running it and removing it is not this. */
function undoing(mark: Mark, own: readonly Mark[]): Finding | undefined {
  if (mark.edit === undefined) return undefined;
  const telling = own.slice(-SPAN).filter(({ news, edit }) => news === "new" || edit !== undefined);
  const pairs = telling.flatMap((one, index) => {
    const before = telling[index - 1];
    return before && isUndoOf(one, before) ? [[before, one]] : [];
  });
  if (pairs.length < UNDOS || pairs.at(-1)?.[1] !== mark) return undefined;
  return finding(
    "undo",
    [...new Set(pairs.flat())],
    `An edit was made and undone ${pairs.length} times, with nothing learned.`,
  );
}
