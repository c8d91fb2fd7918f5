import { quote } from "shell-quote";
import { DeeploopError } from "../base/errors.ts";
import { type ConsentRequest, redeemTicket } from "../plan/tickets.ts";
import type { Invocation } from "./command.ts";

/** Returns only if the user allows the request: by the hook's prompt inside Claude Code, else by `--yes` or a terminal. */
export async function obtainConsent(request: ConsentRequest, invocation: Invocation): Promise<void> {
  const { claudeSession, options, cwd } = invocation;
  if (claudeSession !== undefined) {
    if (redeemTicket(claudeSession, request)) return;
    const command = quote(["deeploop", ...process.argv.slice(2).filter((word) => word !== "--yes")]);
    throw new DeeploopError(
      "no_consent",
      `Only the user can allow "${request.action}", and --yes counts for nothing in Claude Code. Run it as one plain ` +
        `command, so that they are asked. Or they can run this in their own terminal:\n  cd ${quote([cwd])} && ${command}`,
    );
  }
  if (options.yes) return;
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    const cure = "This needs your consent. Run it in a terminal, or add --yes.";
    throw new DeeploopError("no_consent", `${request.prompt}\n\n${cure}`);
  }
  const { confirm } = await import("@clack/prompts");
  process.stderr.write(`${request.prompt}\n`);
  if ((await confirm({ message: "Go ahead?", initialValue: false, output: process.stderr })) !== true) {
    throw new DeeploopError("no_consent", "Declined. Nothing was changed.");
  }
}
