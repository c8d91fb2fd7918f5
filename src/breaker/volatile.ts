// What differs between two runs of one command though nothing happened. Every quantifier that could backtrack is
// bounded, so that time stays linear in the text.

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "gi");

const COLOUR = /[^\s -\uffff]\[[\d;]{0,20}[A-Za-z]/g;
const CLOCK = /\b(?:\d{4}-\d\d-\d\d[t ])?\d\d?:\d\d:\d\d(?:[.,]\d{1,9})?z?|\b1[5-9]\d{8}(?:\d{3}|\.\d{1,9})?\b/;
const DURATION =
  /\b(?:\d{1,4}m ?)?\d{1,9}(?:\.\d{1,9})? ?(?:[nµum]?s|(?:millisecond|sec|second|min|minute)s?)(?![a-z])/;
const COUNTER =
  /\b(?:attempts?|retry|retries|try|tries|polls?|nonce|counter|sleep)(?:_?(?:count|number|no))?[\s"#:=_-]{0,3}\d{1,9}(?:(?:\/| of )\d{1,9})?/;
const REQUEST = /\b(?:req|request|trace|correlation|agent|tool_use)[ _-]?id[\s"':=]{1,4}[\w-]{1,64}/;
const ADDRESS = /\b0x[\da-f]{6,16}\b/;
const TALLY = /\b(?:pid|check|checked|polled|elapsed|uptime)[\s"#:=]{1,3}\d{1,9}(?:\.\d{1,9})?\b(?![/%]| of )/;
const DIGEST = /\b(?:sha\d{0,3}|etag|hash)[\s"':=]{1,3}[\da-f]{8,64}|\/tmp\/tmp[\w.]{6,12}/;
const ID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]{0,63}\d)[\da-f]{7,64}\b/gi;

const IN_CALL = anyOf(CLOCK, COUNTER, REQUEST, /\s#[\s\d]{1,9}$/);
const IN_RESULT = anyOf(CLOCK, DURATION, COUNTER, REQUEST, ADDRESS, TALLY, DIGEST);
/** A countdown is progress, unlike the time that something took. */
const COUNTDOWN = /\b(?:eta|remaining|left)\b/i;
/** A number that is not a share of a whole, as "40%" and "3/10" are. */
const PLAIN_NUMBER = /(?<![\d/])\d+(?![\d%/]|\.\d+%| of \d)/g;

const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();

export function steadyCall(text: string): string {
  return text.replace(IN_CALL, "#").trim();
}

/** Identifiers are news in a stream of results, and noise in a failure. */
export function steadyResult(text: string, failed: boolean): string {
  const steady = text.replace(COLOUR, "").replace(IN_RESULT, (match, offset: number, whole: string) => {
    const around = whole.slice(Math.max(0, offset - 12), offset + match.length + 12);
    return COUNTDOWN.test(around) ? match : "#";
  });
  return squeeze(failed ? steady.replace(ID, "#") : steady);
}

export function withoutNumbers(text: string): string {
  return text.replace(PLAIN_NUMBER, "#");
}
