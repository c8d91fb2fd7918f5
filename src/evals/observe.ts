import { formatDuration, formatList } from "../base/format.ts";
import { type CommandResult, describeFailure, runCommand } from "../shell/command.ts";
import { commandReader } from "./command.ts";
import { measuresCoverage } from "./modes.ts";
import { commandsOf, type EvalSpec, needsValue } from "./schema.ts";
import type { EvalContext, Observation, Reader, Reading } from "./types.ts";
import { Unreadable } from "./unreadable.ts";

const NO_COMMAND: CommandResult = {
  ...{ exitCode: 0, signal: null, timedOut: false, slept: false, seconds: 0 },
  ...{ stdout: "", output: "", truncated: false },
};

/** Runs an eval once. A failed command is never a score, unless failing tests are what is being counted. */
export async function observe(spec: EvalSpec, context: EvalContext): Promise<Observation> {
  const { result, reading } = await runEval(spec, context);
  const effort = { seconds: result.seconds, output: result.output, slept: result.slept };
  const failure = describeFailure(result);
  if (result.timedOut) {
    return { ok: false, code: "timeout", reason: `timed out after ${formatDuration(spec.timeout)}`, ...effort };
  }
  const tests = Object.entries((reading.ok && reading.tests) || {});
  const failing = tests.filter(([, outcome]) => outcome === "failed").map(([name]) => name);
  const counted = failing.length > 0 && !result.signal && needsValue(spec) && !measuresCoverage(spec);
  if (counted || (!failure && failing.length === 0)) return { ...reading, ...effort };
  const reason = failing.length > 0 ? `failed in ${formatList(failing, 3)}` : String(failure);
  return { ok: false, code: "failed", reason, ...effort };
}

/** Runs an eval's command and reads its value, whatever the exit code. `observe` is the strict form. */
export async function runEval(
  spec: EvalSpec,
  context: EvalContext,
): Promise<{ result: CommandResult; reading: Reading }> {
  const { cwd, env, signal } = context;
  const reader = await readerFor(spec, context);
  const [command] = commandsOf(spec);
  let result = NO_COMMAND;
  try {
    if (command)
      result = await runCommand(command, { cwd, env, signal, timeout: spec.timeout, onOutput: reader.onOutput });
  } finally {
    for (const report of reader.reports ?? []) report.settle();
  }
  try {
    return { result, reading: { ok: true, extras: {}, ...(await reader.read(result)) } };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { result, reading: { ok: false, code: error.code, reason: error.message } };
  }
}

async function readerFor(spec: EvalSpec, context: EvalContext): Promise<Reader> {
  switch (spec.mode) {
    case "command":
      return needsValue(spec) ? commandReader(spec, context) : { read: async () => ({ value: null }) };
    case "tests":
      return (await import("./suite.ts")).suiteReader(spec, context);
    case "diff":
      return (await import("./diff.ts")).diffReader(spec, context);
    default:
      return (await import("./exhibit.ts")).exhibitReader(spec, context);
  }
}
