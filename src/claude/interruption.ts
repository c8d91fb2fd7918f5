import { drivenRun } from "./attachment.ts";
import type { HookHandler, HookInput, HookReply } from "./hook.ts";

/** Pauses the session's run, if it is running. Unless the user did this themselves, the plan's `notify` tells them. */
export async function pauseSession(
  session: string,
  code: "interrupted" | "breaker",
  reason: string,
): Promise<HookReply | undefined> {
  const run = drivenRun(session);
  if (!run) return undefined;
  (await import("../loop/control.ts")).pauseRun(run, code, reason);
  if (code !== "interrupted") await (await import("../loop/notify.ts")).notify(run, "paused", reason);
  return { notice: `deeploop paused "${run.tag}". ${reason} \`/deeploop resume\` carries it on.` };
}

/** Interrupt: Esc fires no Stop, and the next prompt may be about something else. */
export function pauseOnEsc({ session_id }: HookInput): Promise<HookReply | undefined> {
  return pauseSession(session_id, "interrupted", "The user interrupted Claude.");
}

/** The breaker's halt ends the turn with no Stop too, so the run pauses with it. */
export function pausingOnHalt(handler: HookHandler): HookHandler {
  return async (input) => {
    const reply = await handler(input);
    return reply?.halt ? { ...reply, ...(await pauseSession(input.session_id, "breaker", reply.halt)) } : reply;
  };
}
