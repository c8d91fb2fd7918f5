import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import type { Bind, Handler, Invocation } from "./command.ts";
import { registerBreaker } from "./commands/breaker/register.ts";
import { registerCheckpoint } from "./commands/checkpoint/register.ts";
import { registerConvergence } from "./commands/convergence/register.ts";
import { registerDashboard } from "./commands/dashboard/register.ts";
import { registerDoctor } from "./commands/doctor/register.ts";
import { registerHeadless } from "./commands/headless/register.ts";
import { registerLoop } from "./commands/loop/register.ts";
import { registerScan } from "./commands/scan/register.ts";

export interface Parsed extends Pick<Invocation, "args" | "options"> {
  /** The command's words, such as "govern start". */
  name: string;
  load(): Promise<Handler>;
}

const GROUPS = [
  registerLoop,
  registerCheckpoint,
  registerHeadless,
  registerDashboard,
  registerConvergence,
  registerBreaker,
  registerScan,
  registerDoctor,
];

/** Parses a command line without running it. Throws commander's error on wrong usage, and after writing help. */
export function parseCommandLine(argv: string[], write: (help: string) => void): Parsed {
  let parsed: Parsed | undefined;
  const program = new Command("deeploop")
    .description("Unattended optimisation loops: every kept change is real, and the run ends when it should.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} });
  const bind: Bind = (command, load) => {
    command.option("--json", "print one JSON value and nothing else").action(() => {
      const name = command.parent === program ? command.name() : `${command.parent?.name()} ${command.name()}`;
      parsed = { name, args: command.args, options: command.opts(), load: load as Parsed["load"] };
    });
  };
  for (const register of GROUPS) register(program, bind);
  program.parse(argv, { from: "user" });
  return parsed ?? program.help({ error: true });
}
