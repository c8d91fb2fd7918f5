import { realpathSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import * as z from "zod";
import { choice } from "../base/choice.ts";
import { duration } from "../base/duration.ts";
import { DeeploopError } from "../base/errors.ts";
import { visible } from "../base/format.ts";
import { PRESETS, type Preset } from "../convergence/reading.ts";
import { LONGEST_PATTERN, regex, text } from "../evals/fields.ts";
import { commandsOf, describeEval, isVoted, type Metric, metricSchema } from "../evals/schema.ts";
import { type Subject, sha256 } from "../plan/approval.ts";
import { parseDocument } from "../plan/document.ts";
import { readText } from "../store/files.ts";
import { fromPythonPattern, spansLines } from "./python-pattern.ts";

/** A goal file, checked: how to verify a task, and when it is done. */
export interface Goal {
  file: string;
  /** What an approval of it is bound to, and what the user is shown before they give one. */
  subject: Subject;
  prompt: string;
  task: string;
  /** Where the verifier runs. */
  folder: string;
  verifier: Metric;
  /** A clean run in which the pattern matches nothing has no errors. */
  silenceIsZero: boolean;
  target: number;
  maxTurns: number;
  preset: Preset;
  patience: number | undefined;
}

const LOOPGAIN_GOAL = ".loopgain-goal.json";

/** LoopGain's goal file, with `task`, `error` and `convergence` added. */
const goalSchema = z.strictObject({
  task: text.max(2000).optional(),
  verify_command: text.optional(),
  error_pattern: z.string().max(LONGEST_PATTERN, { abort: true }).transform(fromPythonPattern).pipe(regex).optional(),
  error: z.record(z.string(), z.unknown()).optional(),
  no_match_means_zero: z.boolean().default(true),
  target_error: z.number().optional(),
  max_turns: z.int().min(1).max(1000).default(30),
  timeout_seconds: duration.optional(),
  convergence: choice(PRESETS).default("balanced"),
  stall_terminate_count: z.int().min(1).optional(),
});

type Written = z.output<typeof goalSchema>;

/** Keys of a plan's metric that a goal spells in its own way, or has no use for. */
const MISPLACED = {
  command: 'write "verify_command" beside "error"',
  target: 'write "target_error" beside "error"',
  timeout: 'write "timeout_seconds" beside "error"',
  min_gain: "it has no meaning in a goal",
  budget: "it has no meaning in a goal",
};

export function loadGoal(file: string, repositoryRoot: string): Goal {
  const source = readText(file);
  const written = parseDocument(goalSchema, source, file, "bad_goal");
  const verifier = verifierOf(written, file);
  // Git names a commit's files from the root.
  const place = verifier.mode === "diff" ? "" : placeOf(file, repositoryRoot);
  const folder = join(repositoryRoot, place);
  const target = written.target_error ?? 0;
  const prompt = [
    `Govern a task in ${folder}. At the start, and after each turn that changes a file, deeploop runs:`,
    ...describeEval(verifier).map((line) => `  ${line}`),
    `It keeps Claude working until ${verifier.name} reaches ${target} or stops getting closer, for at most ${written.max_turns} turns.`,
    "This runs in your checkout, with your permissions, on code that Claude has edited. It is not a sandbox.",
  ]
    .map((line) => visible(line, 2))
    .join("\n");
  return {
    file,
    subject: { repository: repositoryRoot, hash: sha256(`goal\0${place}\0${source}`) },
    prompt,
    task: written.task ?? commandsOf(verifier)[0] ?? verifier.name,
    folder,
    verifier,
    silenceIsZero: written.no_match_means_zero && verifier.direction === "lower" && countsByPattern(verifier),
    target,
    maxTurns: written.max_turns,
    preset: written.convergence,
    patience: written.stall_terminate_count,
  };
}

function verifierOf(written: Written, file: string): Metric {
  const fail = (cause: string): never => {
    throw new DeeploopError("bad_goal", `${file}: ${cause}`);
  };
  const { verify_command: command, error_pattern: pattern, timeout_seconds: timeout, error = {} } = written;
  const mode = typeof error.mode === "string" ? error.mode.trim().toLowerCase() : "command";
  if (command === undefined && mode !== "diff") fail("verify_command: is missing");
  if (command !== undefined && mode === "diff") fail('verify_command: the "diff" mode runs no command');
  if (pattern !== undefined && written.error) fail('give "error_pattern" or "error", not both');
  for (const [key, cure] of Object.entries(MISPLACED)) if (key in error) fail(`error.${key}: ${cure}`);

  const defaults = {
    ...{ name: "error", direction: mode === "judge" || mode === "user" ? "higher" : "lower", command, timeout },
    // LoopGain reads the first match.
    ...(pattern !== undefined && { pattern, match: "first" }),
    ...(mode === "tests" && !error.coverage && { measure: "failed" }),
    ...(error.rubric !== undefined && { direction: "higher" }),
  };
  const whole = JSON.stringify({ error: { ...defaults, ...error } });
  const verifier = parseDocument(z.object({ error: metricSchema }), whole, file, "bad_goal").error;
  if (isVoted(verifier))
    fail("error: a vote compares two commits and gives no error to watch. Use a reader of numbers");
  // It would never match, and no match counts as no error.
  if (verifier.mode === "command" && spansLines(verifier.pattern ?? "")) {
    fail("the pattern holds a line break, but is tried on one line at a time. Write ^ or $ for a line's start or end");
  }
  if (verifier.mode === "tests" && verifier.measure !== "failed" && error.direction === undefined) {
    fail('error.direction: is missing. Write "higher" for coverage and passes, with a "target_error" to reach');
  }
  if (verifier.direction === "higher" && written.target_error === undefined) {
    fail("target_error: is missing, and has no default where higher is better");
  }
  return verifier;
}

function countsByPattern(verifier: Metric): boolean {
  return verifier.mode === "command" && verifier.pattern !== undefined;
}

/** LoopGain's file marks a project's root, which in a monorepo is below the checkout's. */
function placeOf(file: string, repositoryRoot: string): string {
  const place = relative(repositoryRoot, realpathSync(dirname(file)));
  return basename(file) === LOOPGAIN_GOAL && !/^(\.\.|\.deeploop)(\/|$)/.test(place) ? place : "";
}
