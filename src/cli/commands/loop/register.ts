import { type Command, InvalidArgumentError } from "commander";
import type { Register } from "../../command.ts";

export function wholeNumber(written: string): number {
  if (/^\d{1,15}$/.test(written)) return Number(written);
  throw new InvalidArgumentError("Expected a whole number.");
}

/** Adds the options that choose a run. */
export function selecting(command: Command): Command {
  return command
    .option("--tag <tag>", "the run, where several fit")
    .option("--session <id>", "the run that this session drives");
}

export const registerLoop: Register = (program, bind) => {
  const yes = ["--yes", "give consent without a prompt (not inside Claude Code)"] as const;
  const plain = (name: string, description: string): Command => program.command(name).description(description);
  const onRun = (name: string, description: string): Command => selecting(plain(name, description));

  program.commandsGroup("Begin a run:");
  bind(
    plain("check", "Check a plan without running any of its commands").requiredOption("--plan <file>", "the plan"),
    () => import("./check.ts"),
  );
  bind(
    plain("start", "Approve a plan, make its worktree and measure the baseline")
      .requiredOption("--plan <file>", "the plan")
      .option("--tag <tag>", "the run's name (default: from the goal)")
      .option("--session <id>", "the Claude Code session that drives it (default: the present one)")
      .option(...yes),
    () => import("./start.ts"),
  );
  bind(
    onRun("approve", "Approve a plan or a goal file; with --tag, amend that run's plan")
      .option("--plan <file>", "the plan (default: the run's own plan.json)")
      .option("--goal <file>", "a governor's goal file")
      .option(...yes),
    () => import("./approve.ts"),
  );
  bind(
    onRun("revoke", "Withdraw an approval; with no option, all of this checkout's")
      .option("--plan <file>", "the plan")
      .option("--goal <file>", "a governor's goal file"),
    () => import("./revoke.ts"),
  );

  program.commandsGroup("During a run:");
  bind(
    onRun("try <hypothesis>", "Measure the worktree's edits, and keep or discard them").option(
      "--simplify",
      "also keep a change that makes the code smaller and is no worse",
    ),
    () => import("./try.ts"),
  );
  bind(
    onRun("exec <command...>", "Run one of the plan's commands, or read-only git, in the worktree").usage(
      "[options] -- <command...>",
    ),
    () => import("./exec.ts"),
  );
  bind(
    onRun("status", "Show where a run stands")
      .option("--brief", "print the brief that the model gets")
      .option("--line", "print one line, for a status bar"),
    () => import("./status.ts"),
  );
  bind(plain("list", "List the repository's runs"), () => import("./list.ts"));
  bind(
    onRun("show", "Show one experiment: verdict, guards and diff").argument("<n>", "its number", wholeNumber),
    () => import("./show.ts"),
  );
  bind(
    onRun("journal", "Print the journal, or add a note to it")
      .option("--learned <text>", "note what an experiment taught")
      .option("--experiment <n>", "which experiment (default: the last)", wholeNumber)
      .option("--idea <text>", "note an idea for later"),
    () => import("./journal.ts"),
  );
  bind(onRun("steer <text>", "Give the model a direction that every later brief repeats"), () => import("./steer.ts"));
  bind(onRun("pause", "Pause a run; an experiment under way is still recorded"), () => import("./pause.ts"));
  bind(
    plain("resume", "Carry a run on, take it over, or extend one that has finished")
      .option("--tag <tag>", "the run, where several fit")
      .option("--session <id>", "the Claude Code session that takes it over (default: the present one)")
      .option("--experiments <n>", "raise the limit on experiments to this", wholeNumber)
      .option("--time <time>", 'raise the limit on time, such as "12h"')
      .option("--tokens <n>", "raise the limit on tokens", wholeNumber)
      .option("--dollars <n>", "raise the limit on dollars", wholeNumber)
      .option(...yes),
    () => import("./resume.ts"),
  );
  bind(
    onRun("revert", "Remove one keep, and tell the model not to retry it").argument("<n>", "its number", wholeNumber),
    () => import("./revert.ts"),
  );

  program.commandsGroup("End a run:");
  bind(
    onRun("finish", "End a run with a fresh measurement of base against final").option(
      "--prune",
      "first drop the keeps that the result does without",
    ),
    () => import("./finish.ts"),
  );
  bind(
    onRun("merge", "Merge a finished run into your checkout")
      .option("--squash", "as one commit")
      .option(...yes),
    () => import("./merge.ts"),
  );
  bind(onRun("drop", "Remove a run, its branch and its records").option(...yes), () => import("./drop.ts"));
  program.commandsGroup("More:");
};
