import { PassThrough } from "node:stream";
import { oneLine } from "../../base/format.ts";
import { describeIncident } from "../../supervise/describe.ts";
import type { Supervisor } from "../../supervise/supervisor.ts";
import { claudeStep } from "../../supervise/transcript.ts";
import type { Reply, Turn } from "../agent.ts";
import { announceFrom, linesOf } from "../command.ts";
import { type MessageUsage, PASSING_ERRORS, tokensOf } from "./api.ts";
import { type Bounds, rule } from "./permission.ts";

interface ToolCall {
  tool_name: string;
  tool_input: Record<string, unknown>;
  tool_response?: unknown;
}

type HookInput = ToolCall & { hook_event_name: string; cwd: string; tool_calls?: ToolCall[] };

/** A line of `claude -p --output-format stream-json`, as far as it is read here. */
interface Event {
  type?: string;
  subtype?: string;
  request_id?: string;
  request?: { subtype: string; input: HookInput };
  message?: { id?: string; usage?: MessageUsage; content?: { text?: string }[] };
  /** On an assistant message that stands for an API error, its kind. */
  error?: string;
  rate_limit_info?: { status?: string; resetsAt?: number };
  is_error?: boolean;
  result?: string;
  errors?: string[];
  usage?: MessageUsage;
  total_cost_usd?: number;
}

/** API errors that only the user can mend. */
const LASTING_ERRORS = ["authentication_failed", "billing_error", "model_not_found"];

/** One turn with `claude`, over the control protocol of its Agent SDK, so that its hooks are answered in this process. */
export class Conversation {
  readonly input = new PassThrough();
  /** Set once the turn has ended. */
  reply: Reply | undefined;
  private readonly turn: Turn;
  private readonly bounds: Bounds;
  private readonly supervisor: Supervisor;
  private readonly tokens = new Map<unknown, number>();
  private counted = 0;
  private apiError = "";
  private until: number | undefined;
  private told: string[];

  constructor(turn: Turn, bounds: Bounds, supervisor: Supervisor) {
    this.turn = turn;
    this.bounds = bounds;
    this.supervisor = supervisor;
    this.told = turn.others();
    const hook = [{ hookCallbackIds: ["deeploop"] }];
    this.ask({ subtype: "initialize", hooks: { PreToolUse: hook, PostToolBatch: hook } });
    this.post({ type: "user", message: { role: "user", content: turn.prompt } });
  }

  /** As Esc does. Unlike a kill, it has the turn's cost reported. */
  interrupt(): void {
    this.ask({ subtype: "interrupt" });
  }

  hear(line: string): void {
    let event: Event;
    try {
      event = JSON.parse(line) ?? {};
    } catch {
      return;
    }
    if (event.request?.subtype === "hook_callback") void this.answer(event.request_id, event.request.input);
    else if (event.type === "assistant") this.read(event);
    else if (event.type === "result") this.conclude(event);
    else if (event.rate_limit_info?.status === "rejected") this.until = (event.rate_limit_info.resetsAt ?? 0) * 1000;
  }

  private read({ message, error = "" }: Event): void {
    this.apiError = error;
    for (const { text = "" } of message?.content ?? []) announceFrom(text, this.turn);
    // A message's usage is repeated with each of its blocks.
    this.tokens.set(message?.id, tokensOf(message?.usage));
  }

  private conclude({ is_error, subtype, result = "", errors = [], usage, total_cost_usd }: Event): void {
    const { stopped } = this.supervisor;
    const reason = `claude failed: ${oneLine(result || errors.join(" ") || String(subtype), 400)}`;
    if (stopped) this.reply = { kind: "failed", reason: `The breaker ended the turn. ${stopped}` };
    else if (!is_error) this.reply = { kind: "done", hypothesis: linesOf(result).at(-1) ?? "" };
    else if (PASSING_ERRORS.includes(this.apiError)) this.reply = { kind: "limited", reason, until: this.until };
    else this.reply = { kind: "failed", reason, fatal: LASTING_ERRORS.includes(this.apiError) };
    this.input.end();
    this.account(tokensOf(usage), total_cost_usd);
  }

  /** Reports what has been used since the last report. Only the result knows the dollars, and the final output. */
  account(total = 0, dollars = 0): void {
    const seen = [...this.tokens.values()].reduce((sum, tokens) => sum + tokens, 0);
    const tokens = Math.max(total, seen, this.counted) - this.counted;
    this.counted += tokens;
    if (tokens + dollars > 0) this.turn.spend({ tokens, dollars });
  }

  private async answer(request_id: string | undefined, input: HookInput): Promise<void> {
    let response: object;
    try {
      response = input.hook_event_name === "PreToolUse" ? this.beforeTool(input) : await this.afterTools(input);
    } catch (error) {
      response = permission("deny", (error as Error).message);
    }
    this.post({ type: "control_response", response: { subtype: "success", request_id, response } });
  }

  private beforeTool({ tool_name, tool_input, cwd }: HookInput): object {
    const ruling = rule(tool_name, tool_input, cwd, this.bounds);
    return ruling ? permission(ruling.decision, ruling.reason) : {};
  }

  private async afterTools({ tool_calls = [] }: HookInput): Promise<object> {
    this.account();
    const news: string[] = [];
    for (const { tool_name, tool_input, tool_response } of tool_calls) {
      const decision = await this.supervisor.observe(claudeStep(tool_name, tool_input, tool_response));
      if (decision.action === "stop") return { continue: false, stopReason: decision.message };
      if (decision.action !== "correct") continue;
      this.turn.note(`${this.turn.label}: ${describeIncident(decision.incident)}`);
      news.push(decision.message);
    }
    const others = this.turn.others();
    const fresh = others.filter((idea) => !this.told.includes(idea)).map((idea) => `- ${oneLine(idea, 160)}`);
    this.told = others;
    if (fresh.length > 0)
      news.push(["Other agents have just begun on these. Do not do the same:", ...fresh].join("\n"));
    if (news.length === 0) return {};
    return { hookSpecificOutput: { hookEventName: "PostToolBatch", additionalContext: news.join("\n\n") } };
  }

  private ask(request: object): void {
    this.post({ type: "control_request", request_id: crypto.randomUUID(), request });
  }

  private post(message: object): void {
    if (this.input.writable) this.input.write(`${JSON.stringify(message)}\n`);
  }
}

function permission(permissionDecision: "allow" | "deny", permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } };
}
