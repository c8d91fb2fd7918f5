/**
 * `empty`: a search that found nothing, which is often the answer wanted. `pending`: the work is someone else's and
 * not done yet. `outage`: a failure that waiting may cure.
 */
export type Outcome = "ok" | "empty" | "pending" | "outage" | "failed";

const BRIEF = 300;
const EMPTY = /^(?:exit code 1\s*$|(?:\w+: )?(?:no|0) (?!such )(?:\w+ )?(?:match|file|result|hit)\w*\b)/i;
const PENDING = /\b(?:pending|queued|running|waiting|in[ _]progress|not ready|no new|processing)\b/i;
const OUTAGE = /\b(?:429|50[234]|529)\b|rate.?limit|overloaded|unavailable|too many requests|try again later/i;
const OPENS_BADLY = /^(?:error|fatal|fail(?:ed)?)\b(?!: (?:false|0))/i;
const MISSING = /no such file|not found|does not exist|ENOENT/i;
const ENDS_BADLY = /\b[1-9]\d{0,5} (?:failed|failing)\b|^(?:FAIL(?:ED)?\b|[\w.]{0,60}(?:Error|Exception): )/m;

/** The error flag is not enough: a pipe hides an exit code, and many tools report failure as ordinary text. */
export function outcomeOf(output: string, error: boolean): Outcome {
  const text = output.trim();
  const brief = text.length <= BRIEF;
  if (brief && (EMPTY.test(text) || (error && text === ""))) return "empty";
  const failed =
    error || OPENS_BADLY.test(text) || (brief && MISSING.test(text)) || ENDS_BADLY.test(text.slice(-BRIEF));
  if (brief && OUTAGE.test(text) && (failed || /^HTTP|^\d{3}\b/.test(text))) return "outage";
  if (failed) return brief && /\bpending\b/i.test(text) ? "pending" : "failed";
  return text.length <= 2 * BRIEF && PENDING.test(text) && !/^running\b.*\n/i.test(text) ? "pending" : "ok";
}

/** Whether an agent's report, in prose, says that the work is not done. */
export function reportsFailure(report: string): boolean {
  if (/\bstill (?:\w+ )?(?:fail|broken|red\b|error)/i.test(report)) return true;
  const troubled = /(?<!\b(?:0|no|none) )\b(?:fail(?:s|ed|ing|ure)|cannot|can't|could not|unable|rejected)\b|Error:/i;
  return troubled.test(report) && !/\b(?:fixed|resolved|now pass)/i.test(report);
}

export function readsAsPass(output: string): boolean {
  return (
    /\b(?:pass(?:ed|ing)?|ok|success\w*|done|built|finished)\b/i.test(output) &&
    !/\b(?:ERROR|FAIL\w{0,3})\b/.test(output)
  );
}
