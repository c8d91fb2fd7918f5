/** One tool call and its result. Only `tool` is required. */
export interface Step {
  tool: string;
  input?: unknown;
  output?: unknown;
  error?: boolean;
  /** Who made the call, where several agents share one breaker. */
  agent?: string;
  /** The agent's job, such as "reviewer", where each hand-off starts a new agent. */
  role?: string;
  /** When the call ended, in milliseconds. The time budget needs it. */
  at?: number;
  /** What the model spent to make this call. */
  tokens?: number;
  cost?: number;
}

export interface Usage {
  steps: number;
  tokens: number;
  cost: number;
  seconds: number;
}

export type Budget = Partial<Usage>;

export type Pattern = "repeat" | "near-duplicate" | "cycle" | "same-failure" | "undo" | "ping-pong" | "budget";

export interface Finding {
  pattern: Pattern;
  /** The 0-based steps that show the pattern, oldest first. */
  steps: number[];
  message: string;
}

export interface Alarm extends Finding {
  /** The 0-based step that raised the alarm. */
  step: number;
  tool: string;
  /** Every tool in `steps`. */
  tools: string[];
  agent?: string;
  /** 1 for a new loop, and one more for each alarm that follows with little progress between. */
  streak: number;
}
