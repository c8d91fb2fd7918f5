import { readFileSync, writeFileSync } from "node:fs";
import { reportError } from "../base/errors.ts";
import { sessionId } from "../store/sessions.ts";
import type { HookHandler, HookInput, HookReply } from "./hook.ts";
import { combine, hookOutput } from "./output.ts";

/** The exit code on which Claude Code hands an `asyncRewake` hook's stderr to the model. */
const WAKE = 2;

function faultNotice(error: unknown): HookReply {
  return { notice: `deeploop: its hook failed, so it stands aside. ${reportError(error).message}` };
}

function readInput(): HookInput | undefined {
  const input: Partial<HookInput> | null = JSON.parse(readFileSync(0, "utf8"));
  return sessionId(input?.session_id) === undefined ? undefined : (input as HookInput);
}

async function answer(handlers: Record<string, HookHandler[]>): Promise<[string, HookReply]> {
  const input = readInput();
  if (!input) return ["", {}];
  const replies: HookReply[] = [];
  for (const handler of handlers[input.hook_event_name] ?? []) {
    try {
      const reply = await handler(input);
      if (reply) replies.push(reply);
      if (reply?.halt || reply?.permission?.decision === "deny") break;
    } catch (error) {
      replies.push(faultNotice(error));
    }
  }
  return [input.hook_event_name, combine(replies)];
}

/**
 * Answers the hook call on standard input with its event's handlers, in order, until one halts or denies. A fault
 * is shown to the user, and neither continues a turn nor blocks a tool.
 */
export async function respond(handlers: Record<string, HookHandler[]>): Promise<never> {
  // Claude Code's folder may be deleted under the hook, and handlers take theirs from the input.
  process.chdir("/");
  const [event, reply] = await answer(handlers).catch((error): [string, HookReply] => ["", faultNotice(error)]);
  if (reply.wake) writeFileSync(2, reply.wake);
  else writeFileSync(1, hookOutput(event, reply));
  process.exit(reply.wake ? WAKE : 0);
}
