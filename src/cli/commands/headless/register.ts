import { InvalidArgumentError, Option } from "commander";
import type { Register } from "../../command.ts";
import { wholeNumber } from "../loop/register.ts";

const MOST_LANES = 64;

function laneCount(written: string): number {
  const lanes = wholeNumber(written);
  if (lanes >= 1 && lanes <= MOST_LANES) return lanes;
  throw new InvalidArgumentError(`Expected from 1 to ${MOST_LANES}.`);
}

export const registerHeadless: Register = (program, bind) => {
  const yes = ["--yes", "give consent without a prompt (not inside Claude Code)"] as const;
  const queue = (description: string): Option => new Option("--queue <url>", description).env("DEEPLOOP_QUEUE");

  program.commandsGroup("With no Claude Code window:");
  bind(
    program
      .command("run [goal]")
      .description("Drive a run to its end, from a goal, a plan or the tag of a run")
      .option("--plan <file>", "the plan of a new run")
      .option("--tag <tag>", "the run to take over, or with a goal or --plan the new run's name")
      .option("--agent-command <command>", "the agent, if not claude: brief on stdin, hypothesis as its last line")
      .addOption(new Option("--patches <folder>", "judge each *.patch, in name order").conflicts("agentCommand"))
      .addOption(new Option("--model <model>", "the model that claude uses").conflicts(["agentCommand", "patches"]))
      .option("--agent-timeout <time>", "end an agent's turn after this long", "30m")
      .option("--lanes <n>", "how many agents think at once", laneCount, 1)
      .addOption(queue("have the workers at this Redis take the measurements"))
      .option(...yes),
    () => import("./run.ts"),
  );
  bind(
    program
      .command("worker")
      .description("Take measurements for `deeploop run --queue`, under a plan that you approve")
      .addOption(
        queue("the Redis to serve: redis://[user:password@]host[:port][/db], or rediss://").makeOptionMandatory(),
      )
      .requiredOption("--plan <file>", "the same plan as the run's")
      .option(...yes),
    () => import("./worker.ts"),
  );
  bind(
    program.command("demo").description("Optimise a copy of an example, with recorded patches in place of a model"),
    () => import("./demo.ts"),
  );
  program.commandsGroup("More:");
};
