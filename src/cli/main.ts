import { CommanderError } from "commander";
import { type ErrorReport, reportError } from "../base/errors.ts";
import type { Invocation } from "./command.ts";
import { parseCommandLine } from "./program.ts";

const argv = process.argv.slice(2);
const wantsJson = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined).includes("--json");
let help = "";

async function main(): Promise<void> {
  const { args, options, load } = parseCommandLine(argv, (text) => {
    help += text;
  });
  const claudeSession = process.env.CLAUDE_CODE_SESSION_ID || undefined;
  const invocation: Invocation = { args, options, cwd: workingFolder(), claudeSession };
  const handler = await load();
  invocation.consented = await handler.consent?.(invocation);
  if (invocation.consented) await (await import("./consent.ts")).obtainConsent(invocation.consented, invocation);
  const output = await handler.run(invocation);
  if (!output) return;
  process.stdout.write(`${options.json ? JSON.stringify(output.json) : output.text.trimEnd()}\n`);
  process.exitCode = output.exitCode;
}

/** `process.cwd` throws in a deleted folder, such as a run's worktree after a merge. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    process.chdir("/");
    return process.env.PWD ?? "/";
  }
}

function fail(error: ErrorReport, exitCode: number): void {
  if (wantsJson) process.stdout.write(`${JSON.stringify({ error })}\n`);
  else process.stderr.write(`deeploop: ${error.message}\n`);
  process.exitCode = exitCode;
}

// A closed pipe, as in `deeploop journal | head`, is the reader's choice.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

main().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) {
    const report = reportError(error);
    fail(report, report.code === "usage" ? 2 : 1);
  } else if (error.exitCode === 0) process.stdout.write(help);
  else if (help) fail({ code: "usage", message: `a command is needed.\n\n${help.trimEnd()}` }, 2);
  else fail({ code: "usage", message: `${error.message.replace(/^error: /, "")}\nSee \`deeploop --help\`.` }, 2);
});
