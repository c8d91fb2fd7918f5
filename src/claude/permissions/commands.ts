import { issueTicket } from "../../plan/tickets.ts";
import type { PlainCommand } from "../../shell/plain-command.ts";
import type { HookInput, Permission } from "../hook.ts";

/** These run nothing but an approved plan's commands, and never need consent. */
const HARMLESS = new Set(
  "check doctor exec finish help journal list pause report show status steer try --help --version".split(" "),
);
/** These go ahead unasked when their own handler wants no consent, as for a plan that is already approved. */
const HARMLESS_UNLESS_ASKING = new Set(["start", "resume", "revert", "govern"]);

const ALLOW: Permission = { decision: "allow", reason: "a deeploop command" };

async function consentFor({ words, cwd }: PlainCommand, session: string) {
  try {
    const { parseCommandLine } = await import("../../cli/program.ts");
    const { args, options, load } = parseCommandLine(words, () => {});
    return await (await load()).consent?.({ args, options, cwd, claudeSession: session });
  } catch {
    // The command meets the same fault and reports it. With no ticket, it can do nothing that needs consent.
    return undefined;
  }
}

/** Asks the user about a deeploop command that needs their consent. In a session that is `attached`, allows the rest. */
export async function commandPermission(
  command: PlainCommand,
  input: HookInput,
  attached: boolean,
): Promise<Permission | undefined> {
  const [name = "help"] = command.words;
  const unasked = attached && (HARMLESS.has(name) || HARMLESS_UNLESS_ASKING.has(name)) ? ALLOW : undefined;
  const request = HARMLESS.has(name) ? undefined : await consentFor(command, input.session_id);
  if (!request) return unasked;
  if (input.agent_id || input.tool_input?.run_in_background) {
    const reason = `"${request.action}" needs the user's consent. Run it from the main conversation, in the foreground.`;
    return { decision: "deny", reason };
  }
  issueTicket(input.session_id, request);
  return { decision: "ask", reason: request.prompt };
}
