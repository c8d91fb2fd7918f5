import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatDuration } from "../base/format.ts";
import { runEval } from "../evals/observe.ts";
import { plain } from "../evals/readers/lines.ts";
import type { Reading } from "../evals/types.ts";
import { type CommandResult, describeFailure } from "../shell/command.ts";
import type { Goal } from "./goal.ts";

/** One run of the verifier: its error, or why there is none; how many tests it ran; and the end of what it printed. */
export type Verification = { output: string; tests: number } & ({ value: number } | { value: null; cause: string });

const SHOWN_CHARACTERS = 3000;
/** A pipe or `|| true` hides the exit code of the program that did the verifying. */
const HIDES_EXIT_CODE = /[|;\n]/;
const SIGNS_OF_A_CRASH =
  /^Traceback |^[ \t]*\w*(Error|Exception)\b.*:|: (command )?not found|No such file or directory|No module named|Segmentation fault|\b[1-9]\d* errors?\b|\bno tests? (ran|found)/im;
/** pytest gives up when it cannot import a test file, yet still writes a report. */
const ABANDONED = /^!+ Interrupted: \d+ errors? during collection/m;
/** The shell's codes for a program that it could not start. */
const NOT_STARTED = [126, 127];

/** `mostTests` is the most that ran in an earlier turn. */
export async function verify(
  goal: Goal,
  commits: { commit: string; base: string },
  mostTests: number,
): Promise<Verification> {
  const scratch = mkdtempSync(join(tmpdir(), "deeploop-"));
  try {
    // The same seed each turn, so that only the edits move the error.
    const env = { DEEPLOOP_SEED: "1", TMPDIR: scratch };
    const { result, reading } = await runEval(goal.verifier, { cwd: goal.folder, env, ...commits });
    const output = plain(result.output).trim();
    const found = errorOf(goal, { ...result, output }, reading);
    const tests = Object.keys((reading.ok && reading.tests) || {}).length;
    const seen = { output: output.slice(-SHOWN_CHARACTERS), tests };
    if (typeof found === "string") return { value: null, cause: found, ...seen };
    // A file that fails to load is one failure in a report, however many tests it holds. That is no progress.
    const countsFailures = goal.verifier.mode === "tests" && goal.verifier.measure === "failed";
    const unrun = countsFailures && found > 0 ? Math.max(0, mostTests - tests) : 0;
    return { value: found + unrun, ...seen };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A passing run prints no count of failures, and nor does one that crashed. Only the first is a zero. */
function errorOf({ verifier, silenceIsZero }: Goal, result: CommandResult, reading: Reading): number | string {
  if (result.timedOut) return `timed out after ${formatDuration(verifier.timeout)}`;
  const failure = describeFailure(result);
  if (failure && (result.exitCode === null || NOT_STARTED.includes(result.exitCode))) return failure;
  if (failure && ABANDONED.test(result.output)) return `${failure} before it ran any test`;
  const silent = !reading.ok && reading.code === "no_value" && silenceIsZero && !failure;
  if (!reading.ok && !silent) return failure ? `${failure} and ${reading.reason}` : reading.reason;
  const value = reading.ok ? reading.value : 0;
  if (value === null) return "gave no number";
  // `grep -c` exits with 1 when it counts nothing, so a zero from a failed command is doubted only on other evidence.
  const doubted = failure || ("command" in verifier && HIDES_EXIT_CODE.test(verifier.command ?? ""));
  const sign = value === 0 && doubted ? SIGNS_OF_A_CRASH.exec(result.output) : null;
  return sign
    ? `counted no failures, but printed "${sign[0].trim().slice(0, 80)}", so it seems to have crashed`
    : value;
}
