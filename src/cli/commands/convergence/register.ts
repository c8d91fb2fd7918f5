import { InvalidArgumentError, Option } from "commander";
import { PRESETS } from "../../../convergence/reading.ts";
import type { Register } from "../../command.ts";

function number(written: string): number {
  if (written.trim() === "" || !Number.isFinite(Number(written))) throw new InvalidArgumentError("Expected a number.");
  return Number(written);
}

const direction = (): Option => new Option("--direction <way>", "which way is better").choices(["lower", "higher"]);
const preset = (): Option => new Option("--preset <name>", "how patient to be").choices(PRESETS).default("balanced");

export const registerConvergence: Register = (program, bind) => {
  bind(
    program
      .command("monitor")
      .summary("tell your own loop when to stop")
      .description(
        "Reads one number a line from stdin and answers each with a line.\n" +
          "Exits with 0 to go on, 3 at the target, and 4 for any other stop.",
      )
      .addOption(
        new Option("--kind <kind>", "the kind of loop")
          .choices(["verify-revise", "optimisation"])
          .default("verify-revise"),
      )
      .addOption(direction().default("lower"))
      .addOption(preset())
      .option("--target <number>", "good enough (default: 0 in a verify-revise loop where lower is better)", number)
      .option("--no-target", "have no target")
      .option("--patience <count>", "steps with no new best that end a verify-revise loop", number)
      .option("--max-steps <count>", "stop after this many steps beyond the first value", number)
      .option("--noise-floor <fraction>", "a smaller relative gain is no progress", number)
      .option("--state <file>", "remember the values here, for a loop that calls once a step")
      .option("--record <name>", "keep the readings for the dashboard")
      .addOption(new Option("--jsonl", "answer each value with a line of JSON").conflicts("json")),
    () => import("./monitor.ts"),
  );
};
