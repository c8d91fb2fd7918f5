import { parse, quote } from "shell-quote";
import { commandsOf } from "../evals/schema.ts";
import type { Plan } from "./schema.ts";

const READ_ONLY_GIT = [
  "blame",
  "diff",
  "grep",
  "log",
  "ls-files",
  "ls-tree",
  "rev-parse",
  "shortlog",
  "show",
  "status",
];
/** Options of those commands that write a file or run a program. Git takes any unambiguous beginning of a long one. */
const UNSAFE_GIT_OPTION = /^(--(ou|op|ext-|textc|show-si|help|no-ind)|-[^-]*O)/;
/** These print any file that they are given, by an argument or an option, even one outside the repository. */
const READS_ANY_FILE = ["blame", "diff", "grep"];
const OUTSIDE_PATH = /^(-[\w-]+?=?)?\/|(^|[=/]|^-\w+)\.\.(\/|$)/;

export interface Allowed {
  /** For the shell. */
  command: string;
  kind: "plan" | "git" | "allow";
}

/** The plan's commands that the model may run, by name. The held-out command is not one. */
export function namedCommands(plan: Plan): Map<string, string> {
  const named: [string, string | undefined][] = [
    ...plan.guards.map((guard): [string, string | undefined] => [guard.name, commandsOf(guard)[0]]),
    ["setup", plan.setup],
    ["build", plan.build],
    ["metric", commandsOf(plan.metric)[0]],
    ["profile", plan.profile],
  ];
  return new Map(named.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** A command's words, unless it holds anything that only a shell can give meaning to. */
function wordsOf(command: string): string[] | undefined {
  if (/[$`\n]/.test(command)) return undefined;
  const words = parse(command).map((word) => (typeof word === "object" && "pattern" in word ? word.pattern : word));
  return words.every((word) => typeof word === "string") ? words : undefined;
}

/** What `deeploop exec` runs for these words, or undefined if the plan does not allow them. */
export function allowedCommand(plan: Plan, given: string[]): Allowed | undefined {
  const named = namedCommands(plan);
  const words = (given.length === 1 && wordsOf(String(given[0]))) || given;
  const beginsWith = (command: string): number | undefined => {
    const prefix = wordsOf(command);
    return prefix?.length && prefix.every((word, index) => word === words[index]) ? prefix.length : undefined;
  };
  const isExactly = (command: string): boolean => command === given.join(" ") || beginsWith(command) === words.length;
  const command = named.get(given.join(" ")) ?? [...named.values()].find(isExactly);
  if (command !== undefined) return { command, kind: "plan" };
  if (plan.holdout !== undefined && isExactly(plan.holdout)) return undefined;

  const [program, subcommand = "", ...rest] = words;
  const isUnsafe = (word: string): boolean =>
    UNSAFE_GIT_OPTION.test(word) || (READS_ANY_FILE.includes(subcommand) && OUTSIDE_PATH.test(word));
  if (program === "git" && READ_ONLY_GIT.includes(subcommand) && !rest.some(isUnsafe)) {
    return { command: quote(["git", "--no-pager", subcommand, ...rest]), kind: "git" };
  }
  for (const allowed of plan.allow) {
    if (isExactly(allowed)) return { command: allowed, kind: "allow" };
    const length = beginsWith(allowed);
    if (length) return { command: `${allowed} ${quote(words.slice(length))}`, kind: "allow" };
  }
  return undefined;
}
