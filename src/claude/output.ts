import type { HookReply } from "./hook.ts";

/** Claude Code swaps longer context for a short preview. */
const CONTEXT_LIMIT = 9900;

/** Several handlers' replies as one. The strictest permission wins. */
export function combine(replies: HookReply[]): HookReply {
  const joined = (key: "context" | "notice" | "halt" | "wake"): string | undefined =>
    replies.flatMap((reply) => reply[key] || []).join("\n\n") || undefined;
  const permission = ["deny", "ask", "allow"]
    .map((decision) => replies.find((reply) => reply.permission?.decision === decision)?.permission)
    .find(Boolean);
  return {
    context: joined("context"),
    notice: joined("notice"),
    halt: joined("halt"),
    wake: joined("wake"),
    permission,
  };
}

/** Keeps both ends: a brief opens with the verdict and closes with what to do next. */
function fit(context: string): string {
  const half = CONTEXT_LIMIT / 2 - 5;
  return context.length <= CONTEXT_LIMIT ? context : `${context.slice(0, half)}\n[…]\n${context.slice(-half)}`;
}

function specificOutput(event: string, { context, permission }: HookReply): object | undefined {
  if (event === "PermissionRequest") {
    return permission && { decision: { behavior: permission.decision, message: permission.reason } };
  }
  if (!context && !permission) return undefined;
  return {
    additionalContext: context && fit(context),
    permissionDecision: permission?.decision,
    permissionDecisionReason: permission?.reason,
  };
}

/** A reply as the JSON that Claude Code reads, or "" when there is nothing to say. */
export function hookOutput(event: string, reply: HookReply): string {
  const specific = specificOutput(event, reply);
  const json = JSON.stringify({
    systemMessage: reply.notice,
    ...(reply.halt && { continue: false, stopReason: reply.halt }),
    hookSpecificOutput: specific && { hookEventName: event, ...specific },
  });
  return json === "{}" ? "" : json;
}
