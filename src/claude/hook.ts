export interface ToolCall {
  tool_name: string;
  tool_input: Record<string, unknown>;
  tool_use_id?: string;
  tool_response?: unknown;
}

/** What Claude Code sends a hook. Beyond the first three, a field is there only for the events that have it. */
export interface HookInput extends Partial<ToolCall> {
  hook_event_name: string;
  /** Checked by `sessionId`: a hook with no usable id reaches no handler. */
  session_id: string;
  cwd: string;
  transcript_path?: string;
  permission_mode?: string;
  /** Set when the call is a subagent's. */
  agent_id?: string;
  agent_type?: string;
  tool_calls?: ToolCall[];
  stop_hook_active?: boolean;
  last_assistant_message?: string;
  background_tasks?: { id: string; type: string; status: string }[];
  prompt?: string;
  command_name?: string;
  source?: string;
  reason?: string;
  error?: string;
}

export interface Permission {
  decision: "allow" | "deny" | "ask";
  reason: string;
}

export interface HookReply {
  /** For the model. On Stop, it continues the turn. */
  context?: string;
  /** For the user alone. */
  notice?: string;
  /** Ends the turn with this reason, whatever other hooks say. */
  halt?: string;
  permission?: Permission;
  /** From the wake hook: starts a new turn with this text. */
  wake?: string;
}

export type HookHandler = (input: HookInput) => HookReply | undefined | Promise<HookReply | undefined>;

/** Background work that edits files, and whose end wakes the session. A shell, such as a server, is neither. */
const EDITING_TASKS = ["subagent", "workflow"];

/** At a Stop: edits may be half made. Claude Code lists only the tasks that are running or pending. */
export function othersAreEditing({ background_tasks = [] }: HookInput): boolean {
  return background_tasks.some(({ type }) => EDITING_TASKS.includes(type));
}

/** A background task's wake-up arrives as a prompt too. */
export function isUsersPrompt({ prompt = "" }: HookInput): boolean {
  return !prompt.startsWith("<task-notification>");
}
