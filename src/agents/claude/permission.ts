import { join, resolve } from "node:path";
import { realPath, within } from "../../base/paths.ts";
import { deeploopCommand, plainCommand } from "../../shell/plain-command.ts";
import { EDITORS, editsOnly, FILE_PROGRAMS } from "./editing.ts";

const OWN_COMMANDS = ["exec", "journal", "show"];
/** None of these has an option that writes a file or runs a program. */
const READING_PROGRAMS = ["cat", "grep", "head", "ls", "pwd", "tail", "wc"];

export const TOOLS = ["Read", "Glob", "Grep", "Bash", ...EDITORS];

export interface Bounds {
  /** The only folder that may be edited. */
  folder: string;
  /** Whether there is an approved plan, whose commands may run. */
  approved: boolean;
}

export interface Ruling {
  decision: "allow" | "deny";
  reason: string;
}

export function describeBounds({ folder, approved }: Bounds): string {
  const own =
    " `deeploop exec -- CMD` runs one of the plan's commands or read-only git, `deeploop show N` shows an experiment, " +
    'and `deeploop journal --learned "..."` or `--idea "..."` leaves a note for later turns.';
  const programs = `${READING_PROGRAMS.join(", ")}, or ${FILE_PROGRAMS.join(", ")} inside that folder`;
  return (
    `Nobody is here to answer a question. You can edit only in ${folder}. ` +
    `Bash takes one plain command, with no pipe, glob or redirection: ${programs}.${approved ? own : ""}`
  );
}

/**
 * Rules on a tool call, whatever the user's own settings would allow. Undefined leaves it to Claude Code, which lets
 * it read in its folders and asks nobody.
 */
export function rule(tool: string, input: Record<string, unknown>, cwd: string, bounds: Bounds): Ruling | undefined {
  let allowed: boolean | undefined;
  if (tool === "Bash") allowed = !input.run_in_background && allowsCommand(input.command, cwd, bounds);
  else if (EDITORS.includes(tool)) allowed = isOpen(String(input.file_path ?? input.notebook_path), cwd, bounds);
  if (allowed === undefined) return undefined;
  return allowed ? { decision: "allow", reason: "deeploop" } : { decision: "deny", reason: describeBounds(bounds) };
}

function allowsCommand(command: unknown, from: string, bounds: Bounds): boolean | undefined {
  const own = deeploopCommand(command, from);
  if (own) return bounds.approved && OWN_COMMANDS.includes(own.words[0] ?? "") && within(bounds.folder, own.cwd);
  const { words = [], cwd = from } = plainCommand(command, from) ?? {};
  if (READING_PROGRAMS.includes(words[0] ?? "")) return undefined;
  return editsOnly(words, (path) => isOpen(path, cwd, bounds));
}

/** Claude Code's own settings stay closed: the next turn would run the hooks that they name. */
function isOpen(given: string, cwd: string, { folder }: Bounds): boolean {
  const [path, root] = [realPath(resolve(cwd, given)), realPath(folder)];
  return path !== root && within(root, path) && ![".git", ".claude"].some((name) => within(join(root, name), path));
}
