import { type Command, InvalidArgumentError, Option } from "commander";
import { KINDS, PRESETS } from "../../../convergence/reading.ts";
import type { Register } from "../../command.ts";

function number(written: string): number {
  if (written.trim() === "" || !Number.isFinite(Number(written))) throw new InvalidArgumentError("Expected a number.");
  return Number(written);
}

const direction = (): Option => new Option("--direction <way>", "which way is better").choices(["lower", "higher"]);
const preset = (): Option => new Option("--preset <name>", "how patient to be").choices(PRESETS);

export const registerConvergence: Register = (program, bind) => {
  bind(
    program
      .command("monitor")
      .summary("tell your own loop when to stop")
      .description(
        "Reads one number a line from stdin and answers each with a line.\n" +
          "Exits with 0 to go on, 3 at the target, and 4 for any other stop.",
      )
      .addOption(new Option("--kind <kind>", "the kind of loop").choices(KINDS).default("verify-revise"))
      .addOption(direction().default("lower"))
      .addOption(preset().default("balanced"))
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

  bind(
    program
      .command("replay")
      .description("show where the monitor would have stopped a run, and what that saves and misses")
      .argument("<ledger>", "a ledger of deeploop, autoresearch or pi-autoresearch")
      .addOption(direction())
      .addOption(preset())
      .option("--metric <column>", "the column that holds the metric")
      .option("--target <number>", "good enough", number),
    () => import("./replay.ts"),
  );

  const govern = program.command("govern").description("keep Claude at a task while it gets closer, and no longer");
  bind(
    govern
      .command("start")
      .description("approve a goal file, and verify each of this session's turns against it")
      .requiredOption("--goal <file>", "the goal file")
      .option("--session <id>", "the Claude Code session (default: the one that runs this)")
      .option("--yes", "approve without asking, outside Claude Code"),
    () => import("./govern-start.ts"),
  );
  const selecting = (name: string, description: string): Command =>
    govern
      .command(name)
      .description(description)
      .option("--task <id>", "the task (default: this session's newest, else this checkout's)")
      .option("--session <id>", "the newest task of this Claude Code session");
  const handlers = () => import("./govern.ts");
  bind(selecting("status", "show each turn's error, and the best turn"), async () => (await handlers()).status);
  bind(selecting("stop", "end the task, and verify nothing more"), async () => (await handlers()).stop);
  bind(
    selecting("restore", "put back the files of the best turn, keeping the present ones reachable").argument(
      "[turn]",
      "another turn, or a commit that a restore saved",
    ),
    async () => (await handlers()).restore,
  );
  bind(govern.command("list").description("list this checkout's tasks"), async () => (await handlers()).list);
};
