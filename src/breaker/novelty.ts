import type { Normalised, Print } from "./normalise.ts";
import { likeness } from "./text.ts";
import type { Finding, Pattern } from "./types.ts";

/** What a step brought. Only `new` is progress; a `recheck` after a change is neither progress nor waste. */
export type News = "new" | "recheck" | "repeat" | "same-failure" | "reread";

export interface Novelty {
  news: News;
  /** How much the step counts towards an alarm; progress counts against one. */
  weight: number;
  /** The earlier step that already gave this result. */
  echoOf?: number;
  /** Whether the step looks like waiting for something else, which earns patience. */
  waiting?: boolean;
}

export interface Mark extends Print, Novelty {
  step: number;
  /** The agent's weights so far, never below 0. */
  score: number;
  /** Whether an alarm has covered it. */
  reported?: boolean;
}

export function finding(pattern: Pattern, marks: readonly Mark[], message: string): Finding {
  return { pattern, steps: marks.map(({ step }) => step), message };
}

/** The score that raises an alarm: one call four times running, or a pair of calls three times. */
export const THRESHOLD = 4;
/** What a new step takes off the score: one new step in three holds it down. */
const CREDIT = 3;

const WEIGHT = {
  /** Looking at something once more is often sound; a third time seldom is. */
  secondTime: 0.7,
  backToBack: 1,
  thirdTime: 1.5,
  sameFailure: 0.8,
  reread: 0.35,
  /** Ten polls or empty searches, or forty if the agent is patient. */
  idle: 0.4,
  patient: 0.1,
};
const PATIENT_SECONDS = 10;
const MOSTLY = 0.8;
export const ALIKE = 0.6;

/**
 * Judges a step against the agent's own recent steps. `known` is the share of its lines seen before, and `changed` is
 * the last step of any agent to alter anything.
 */
export function judgeNovelty(step: Normalised, own: readonly Mark[], known: number, changed: number): Novelty {
  const { print } = step;
  const found = findEcho(step, own, known, changed);
  // A result that has moved with no act of the agent's belongs to a job that is being watched.
  const looks = own.filter(({ call, step }) => call === print.call && step > changed);
  const moved = print.fault === undefined && looks.some(({ result }) => result !== print.result);
  const waiting =
    moved || print.polls || Boolean(own.at(-1)?.wait) || print.outcome === "pending" || print.outcome === "outage";
  if (found.news === "new") return { ...found, weight: moved ? -THRESHOLD : -CREDIT };
  if (isPatient(print, own)) return { ...found, waiting: true, weight: Math.min(found.weight, WEIGHT.patient) };
  return waiting ? { ...found, waiting: true, weight: Math.min(found.weight, WEIGHT.idle) } : found;
}

function findEcho({ print, substantial }: Normalised, own: readonly Mark[], known: number, changed: number): Novelty {
  const same = own.findLast(({ call, result, shape, step }) => {
    return (
      call === print.call &&
      (result === print.result || (step > changed && shape !== undefined && shape === print.shape))
    );
  });
  if (same) {
    if (same.step < changed) return { news: "recheck", weight: 0, echoOf: same.step };
    const again = same === own.at(-1) ? WEIGHT.backToBack : WEIGHT.secondTime;
    return { news: "repeat", weight: same.news === "repeat" ? WEIGHT.thirdTime : again, echoOf: same.step };
  }
  const since = own.filter(({ step }) => step > changed);
  const alike = (mark: Mark): boolean => likeness(mark.words, print.words) >= ALIKE;
  if (print.fault !== undefined) {
    const failure = since.findLast(({ fault }) => fault === print.fault);
    const weight = print.outcome === "empty" ? WEIGHT.idle : WEIGHT.sameFailure;
    if (failure) return { news: "same-failure", weight, echoOf: failure.step };
  } else if (substantial) {
    const twin = since.findLast((mark) => mark.result === print.result && mark.file === print.file && alike(mark));
    // One new line is news from a log that is read again, but not from a slightly different page of a file.
    const enough = own.some(({ call }) => call === print.call) ? 1 : MOSTLY;
    if (twin || known >= enough) return { news: "reread", weight: WEIGHT.reread, echoOf: twin?.step };
  }
  return { news: "new", weight: 0 };
}

/** Whether the agent waited long before this try, or longer than before the last one. */
function isPatient(print: Print, own: readonly Mark[]): boolean {
  const [before, last] = [own.at(-2), own.at(-1)];
  const [longest = 0, previous = Infinity] = [...own.slice(-6), print]
    .map(({ wait }) => wait)
    .filter(Boolean)
    .reverse();
  if (print.wait > 0 || last?.wait) return longest >= PATIENT_SECONDS || longest > previous;
  // A client that backs off by itself leaves only the gaps to see.
  if (print.outcome !== "outage" || print.at === undefined || last?.at === undefined || before?.at === undefined)
    return false;
  return print.at - last.at > Math.max(1000, 1.4 * (last.at - before.at));
}
