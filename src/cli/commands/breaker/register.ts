import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { ACTIONS, MODES } from "../../../supervise/types.ts";
import type { Register } from "../../command.ts";

function positive(written: string): number {
  if (!(Number(written) > 0 && Number.isFinite(Number(written))))
    throw new InvalidArgumentError("Expected a number above 0.");
  return Number(written);
}

const withBudget = (command: Command): Command =>
  command
    .option("--max-steps <count>", "a budget of tool calls", positive)
    .option("--max-tokens <count>", "a budget of tokens", positive)
    .option("--max-time <time>", "a budget of time, such as 2h");

const withSupervision = (command: Command): Command =>
  command
    .addOption(new Option("--mode <mode>", "auto corrects, then stops; flag asks you").choices(MODES).default("auto"))
    .option("--wait <time>", "how long a question waits before the agent stops (default: 5m)")
    .option("--provider <name>", "the model's provider: claude, anthropic or openai-compatible")
    .option("--model <name>", "the model")
    .option("--base-url <url>", "the provider's address")
    .option("--api-key-env <variable>", "the variable that holds the provider's key");

const session = (): Option => new Option("--session <id>", "the Claude Code session (default: the one this runs in)");

export const registerBreaker: Register = (program, bind) => {
  const breaker = program.command("breaker").description("catch an agent that goes round in circles");
  const command = (name: string, description: string): Command => breaker.command(name).description(description);

  bind(
    withBudget(withSupervision(command("on", "arm the breaker for a Claude Code session")))
      .option("--judge", "have a model confirm each alarm and write the correction")
      .addOption(session()),
    async () => (await import("./arm.ts")).on,
  );
  bind(command("off", "disarm it").addOption(session()), async () => (await import("./arm.ts")).off);
  bind(command("status", "show waiting questions, and each breaker's alarms"), () => import("./status.ts"));
  bind(
    command("answer", "answer a paused agent's question")
      .addArgument(new Argument("[action]", "with none, you are asked").choices(ACTIONS))
      .argument("[correction]", "for prompt: your own words (default: the suggested correction)")
      .option("--id <question>", "which question, if several wait"),
    () => import("./answer.ts"),
  );
  bind(
    command("allowlist", "review or edit the tools that may repeat freely")
      .addOption(new Option("--add <tool>", "allow a tool in the project").conflicts("remove"))
      .option("--remove <tool>", "watch it again")
      .option("--project <folder>", "the project (default: the current folder)"),
    () => import("./allowlist.ts"),
  );
  bind(
    withBudget(command("inspect", "find the loops in a Claude Code transcript or a trace"))
      .argument("<trace>", "a JSON Lines file")
      .option("--max-cost <amount>", "a budget of cost, in the trace's own unit", positive),
    () => import("./inspect.ts"),
  );
  bind(
    withSupervision(command("demo", "watch the breaker catch a looping agent"))
      .argument("[name]", "with none, the demos are listed")
      .option("--repo <folder>", "work in a copy of your own project")
      .option("--task <text>", "your own task")
      .option("--check <command>", "your own command for the agents' run_check tool")
      .addOption(new Option("--answer <action>", "in flag mode, give this answer to each question").choices(ACTIONS)),
    () => import("./demo.ts"),
  );
};
