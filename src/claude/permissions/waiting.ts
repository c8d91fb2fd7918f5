import type { Run } from "../../store/run.ts";
import type { HookInput, Permission } from "../hook.ts";
import { readSettings } from "../settings.ts";

export const PLAIN_FORM =
  "Run deeploop as one plain command, with no pipe, redirection, `;` or `$(...)`, and put text that holds `$` or a " +
  "backtick in single quotes.";

const FIRST_PROGRAM = /^\s*(?:cd [^&;|\n]+(?:&&|;|\n)\s*)?(?:\w+=\S*\s+|time\s+)*(\S+)/;
const RUNS_CODE =
  /^(\.{1,2}\/.*|npm|npx|pnpm|yarn|bun|deno|node|tsx|python[\d.]*|pytest|pip3?|uv|ruby|sh|bash|make|cargo|go|java|mvn|gradle|dotnet|hyperfine)$/;

/**
 * The usual calls that would wait for the user. PermissionRequest catches every one, but only after the prompt has
 * flashed up, or been sent to an editor.
 */
export function wouldWait({ tool_name, tool_input, permission_mode = "default" }: HookInput, run: Run): boolean {
  if (tool_name === "AskUserQuestion") return true;
  if (tool_name !== "Bash" || !["default", "acceptEdits"].includes(permission_mode)) return false;
  const program = FIRST_PROGRAM.exec(String(tool_input?.command))?.[1] ?? "";
  if (!RUNS_CODE.test(program)) return false;
  const rules = readSettings(process.env.CLAUDE_PROJECT_DIR || run.root).flatMap(
    ({ permissions }) => permissions?.allow ?? [],
  );
  return !rules.some((rule) => rule === "Bash" || rule.startsWith("Bash(*") || rule.startsWith(`Bash(${program}`));
}

export function refuseWaiting(run: Run): Permission {
  const reason =
    "This call would wait for the user, and a deeploop run goes on unattended. `deeploop exec -- CMD` runs one of the " +
    'plan\'s commands, one that its "allow" lists, or read-only git, in the worktree. Otherwise decide for yourself, ' +
    `and use Read, Grep, Glob, Edit and Write in ${run.worktree}. ${PLAIN_FORM} If the user has just asked for this ` +
    "call, run `deeploop pause` first.";
  return { decision: "deny", reason };
}
