import { drivenRun } from "./attachment.ts";
import type { HookHandler, HookInput, HookReply } from "./hook.ts";

async function pause(session: string, code: string, reason: string): Promise<HookReply | undefined> {
  const run = drivenRun(session);
  if (!run) return undefined;
  (await import("../loop/control.ts")).pauseRun(run, code, reason);
  return { notice: `deeploop paused "${run.tag}". \`/deeploop resume\` carries it on.` };
}

/** Interrupt: Esc fires no Stop, and the next prompt may be about something else. */
export function pauseOnEsc({ session_id }: HookInput): Promise<HookReply | undefined> {
  return pause(session_id, "interrupted", "The user interrupted Claude.");
}

/** The breaker's halt ends the turn with no Stop too, so the run pauses with it. */
export function pausingOnHalt(handler: HookHandler): HookHandler {
  return async (input) => {
    const reply = await handler(input);
    return reply?.halt ? { ...reply, ...(await pause(input.session_id, "breaker", reply.halt)) } : reply;
  };
}
