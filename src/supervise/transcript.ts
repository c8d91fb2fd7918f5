import type { Step } from "./types.ts";

/** PostToolBatch gives no error flag, so Claude Code's own openings stand in for one. */
const FAILED = /^(?:Exit code \d|<tool_use_error>|File does not exist|PreToolUse:\S+ hook error)/;

interface Block {
  type?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
}

/** A line of a transcript, or an event of `claude -p --output-format stream-json`. */
export interface ClaudeEvent {
  type?: string;
  subtype?: string;
  message?: { content?: unknown };
  agentId?: string;
  parent_tool_use_id?: string | null;
  timestamp?: string;
}

export function isClaudeEvent(entry: ClaudeEvent): boolean {
  if (typeof entry.type !== "string" || "tool" in entry) return false;
  return ["message", "sessionId", "session_id", "uuid", "leafUuid", "messageId", "summary", "operation"].some(
    (key) => key in entry,
  );
}

/** An event's types are only what Claude Code writes: nothing has checked them. */
const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** One of Claude Code's tool calls as a step. */
export function claudeStep(tool: string, input: unknown, response: unknown, error?: boolean): Step {
  const blocks: ({ text?: unknown } | null)[] = Array.isArray(response) ? response : [];
  const output =
    blocks.length > 0 && blocks.every((block) => typeof block?.text === "string")
      ? blocks.map((block) => block?.text).join("\n")
      : response;
  return { tool, input, output, error: error ?? (typeof output === "string" && FAILED.test(output)) };
}

/** Pairs each tool call with its result. Give the function every event in order: it returns the steps that ended. */
export function transcriptReader(): (event: ClaudeEvent) => Step[] {
  const calls = new Map<unknown, Block>();
  return ({ message, agentId, parent_tool_use_id, timestamp }) => {
    const blocks: (Block | null)[] = Array.isArray(message?.content) ? message.content : [];
    return blocks.flatMap((block) => {
      if (block?.type === "tool_use") calls.set(block.id, block);
      const call = block?.type === "tool_result" && calls.get(block.tool_use_id);
      if (!call) return [];
      calls.delete(call.id);
      const step = claudeStep(textOf(call.name) ?? "", call.input, block.content, block.is_error);
      return {
        ...step,
        agent: textOf(agentId) ?? textOf(parent_tool_use_id),
        at: Date.parse(textOf(timestamp) ?? "") || undefined,
      };
    });
  };
}
