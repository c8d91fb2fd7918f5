import { intentOf } from "./intent.ts";
import { type Outcome, outcomeOf, readsAsPass, reportsFailure } from "./outcome.ts";
import { clip, hash, sketch, toText, WORD } from "./text.ts";
import type { Step } from "./types.ts";
import { steadyCall, steadyResult, withoutNumbers } from "./volatile.ts";

/** Arguments that a model rewords freely, and that do not alter what a call does. */
const COSMETIC = /^(?:description|timeout\w*|explanation|thought|reason(?:ing)?|timestamp|ts)$/i;
const NAME = /[\w\u0080-\uffff](?:[./\\-]{0,8}[\w\u0080-\uffff])*/g;
const SHORTEST_LINE = 6;
const MOST_LINES = 1000;

/** All that is remembered of a step: hashes, of a fixed size whatever the step's. */
export interface Print {
  tool: string;
  agent: string;
  role: string;
  /** For a hand-off: who took the work. */
  recipient?: string;
  outcome: Outcome;
  /** The call and its result as they were, and then without times and counters. */
  exact: number;
  call: number;
  result: number;
  file: number;
  /** For a failure: the result without the call's own words, and the result without any number. */
  fault?: number;
  shape?: number;
  /** A sketch of the call's words; for a hand-off that failed, of the report's. */
  words: number[];
  /** A long result that does not read as a pass, such as that of a script that prints the wrong answer. */
  unsettled: boolean;
  writes: boolean;
  polls: boolean;
  wait: number;
  at?: number;
  /** For an edit: itself, and the edit that would undo it. */
  edit?: number;
  inverse?: number;
}

export interface Normalised {
  print: Print;
  /** The result's lines, each tied to the agent and the file that it read. */
  lines: number[];
  /** Whether the result says enough that two calls would not share it by chance, as they do "Done". */
  substantial: boolean;
  experiment: boolean;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** A failure less the names that it quotes from its call, in whatever folder, so that each wrong guess looks the same. */
function withoutEchoes(result: string, call: string): string {
  const namesIn = (text: string): string[] =>
    text.match(NAME)?.map((name) => name.slice(name.lastIndexOf("/") + 1).replace(/^\W+/, "")) ?? [];
  const quoted = new Set(namesIn(call));
  return namesIn(result)
    .filter((name) => !quoted.has(name))
    .join(" ");
}

export function normalise(step: Step): Normalised {
  const input = clip(toText(step.input, COSMETIC));
  const output = clip(toText(step.output));
  const { writes, polls, wait, recipient, file, edit, experiment } = intentOf(step, input);
  const handedBack = recipient !== undefined && reportsFailure(output);
  const outcome = handedBack ? "failed" : outcomeOf(output, step.error === true);
  const failed = outcome !== "ok" && outcome !== "pending";
  const agent = step.agent ?? "";
  const tool = hash(step.tool);
  const call = steadyCall(input);
  const result = steadyResult(output, failed);
  const lines = output
    .split("\n")
    .slice(-MOST_LINES)
    .map((line) => line.trim())
    .filter(Boolean);
  const substantial = lines.filter((line) => line.length >= SHORTEST_LINE).length >= 3 && !writes;
  const print: Print = {
    tool: step.tool.slice(0, 200),
    agent,
    role: step.role ?? agent,
    recipient: recipient?.slice(0, 200),
    outcome,
    exact: hash(output, hash(input, tool)),
    call: /^(?:sleep|wait)$/i.test(step.tool) ? tool : hash(call, tool),
    result: hash(result),
    file: hash(file),
    words: sketch(wordsOf(handedBack ? result : call)),
    unsettled: substantial && !readsAsPass(output),
    writes: writes && !handedBack,
    polls,
    wait,
    at: step.at,
  };
  if (failed) {
    print.fault = hash(withoutEchoes(result, call));
    print.shape = step.error ? hash(withoutNumbers(result)) : print.result;
  } else if (edit) {
    print.edit = hash(clip(edit.to), hash(clip(edit.from), hash(file)));
    print.inverse = hash(clip(edit.from), hash(clip(edit.to), hash(file)));
  }
  const source = hash(agent, file ? hash(file) : print.call);
  return {
    print,
    lines: lines.map((line) => hash(line, source)),
    substantial,
    experiment,
  };
}
