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

export interface BreakerOptions {
  budget?: Budget;
  /** Tools that may repeat freely. Their progress still counts, and so does their cost. */
  allow?: readonly string[];
}

/** A breaker's whole memory, as JSON of bounded size. */
export interface BreakerSnapshot {
  version: 1;
}

/** Layer 1 alone: watches steps for loops and overruns. It uses no file, clock or network. */
export class Breaker {
  constructor(options?: BreakerOptions, snapshot?: BreakerSnapshot);
  /** As the `allow` option. It may be replaced between steps. */
  allow: readonly string[];
  readonly usage: Usage;
  /** Takes the next step, and gives the alarm that it raises, if any. After an alarm the count starts again. */
  observe(step: Step): Alarm | undefined;
  /** Forgets the steps so far, but not their cost. */
  forget(): void;
  snapshot(): BreakerSnapshot;
}

export type Mode = "auto" | "flag";
export type Action = "terminate" | "continue" | "allow" | "prompt";

/** The user's reply to a question. A `prompt` with no text sends the suggested correction. */
export interface Answer {
  action: Action;
  text?: string;
}

/** A step, cut short, for a person or a judge to read. */
export interface Excerpt {
  step: number;
  agent?: string;
  tool: string;
  input: string;
  output: string;
}

/** An alarm, and what came of it. */
export interface Incident {
  alarm: Alarm;
  /** An ISO time. */
  at: string;
  outcome: "dismissed" | "corrected" | "stopped" | "asked" | "continued" | "allowed";
  /** The correction, sent or suggested, or the reason for the outcome. */
  message: string;
  /** The last few of the alarm's steps. */
  excerpts: Excerpt[];
  /** Present if the judge was called. `fault` says why its reply was not used. */
  judge?: { tokens: number; fault?: string };
}

/** What the agent's loop should do next. */
export type Decision =
  { action: "continue"; incident?: Incident } | { action: "correct" | "stop"; message: string; incident: Incident };

export interface Ruling {
  stuck: boolean;
  reason: string;
  correction: string | null;
  tokens?: number;
}

/** Layer 2's model. If it throws or gives another shape, layer 1's finding stands. */
export type Judge = (request: { instructions: string; prompt: string }) => Promise<Ruling>;

export interface JudgeSettings {
  provider?: "claude" | "anthropic" | "openai-compatible";
  model?: string;
  base_url?: string;
  /** The name of the variable that holds the key. */
  api_key_env?: string;
  /** In seconds. */
  timeout?: number;
}

/** A ready judge: by default the user's own `claude`. */
export function modelJudge(settings?: JudgeSettings): Judge;

export interface SupervisorOptions extends BreakerOptions {
  /** `auto`, the default, corrects and then stops. `flag` asks the user. */
  mode?: Mode;
  /** Lists this breaker in `deeploop breaker status` and the dashboard. With none, `auto` touches no file. */
  name?: string;
  /** What the agent was asked to do, for the judge. */
  task?: string;
  /** The folder that the agent works in. By default, the current one. */
  root?: string;
  /** Turns on layer 2. */
  judge?: Judge;
  /** The most calls to the judge: 5 by default. */
  judgeCalls?: number;
  /** In `auto`, the corrections that one loop gets before the agent is stopped: 2 by default. */
  corrections?: number;
  /** In `flag`, how long to wait for an answer: 300 by default. */
  waitSeconds?: number;
  /** Puts a question to the user. The terminal and the dashboard can answer too; `closed` fires when anyone has. */
  ask?(question: Question, closed: AbortSignal): Answer | undefined | Promise<Answer | undefined>;
}

/** The breaker for any agent loop: give it each step, and do as it says. */
export class Supervisor {
  constructor(options?: SupervisorOptions);
  /** The latest alarms and what came of each, oldest first. */
  readonly incidents: readonly Incident[];
  /** Why the agent was stopped, if it was. */
  readonly stopped: string | undefined;
  readonly usage: Usage;
  /** Steps are taken in the order given, so a question pauses every caller. After a stop, the answer is always stop. */
  observe(step: Step): Promise<Decision>;
  /** Forgets the steps so far, but not their cost. Call it when you reset the agent's files or its context. */
  forget(): void;
}

// These are the parts of the AI SDK's types that are read, so that the adapter fits whichever copy the caller has.

export interface SdkStep {
  readonly content: readonly { type: string; toolName?: string; input?: unknown; output?: unknown; error?: unknown }[];
  readonly usage: { totalTokens: number | undefined };
}

export type Correction = { role: "user"; content: string };

export interface AiSdkSettings {
  stopWhen(options: { steps: readonly SdkStep[] }): Promise<boolean>;
  prepareStep<Message>(options: {
    steps: readonly SdkStep[];
    messages: Message[];
  }): Promise<{ messages: (Message | Correction)[] } | undefined>;
}

/** Settings to spread into `generateText`, `streamText` or `ToolLoopAgent`. */
export function aiSdk(supervisor: Pick<Supervisor, "observe" | "stopped">, options?: { agent?: string }): AiSdkSettings;

/** One breaker: a Claude Code session's, named by the session's id, or a library supervisor's. */
export interface BreakerRecord {
  version: 1;
  id: string;
  name: string;
  project: string;
  mode: Mode;
  /** An ISO time: the last alarm or answer, else the start. */
  updatedAt: string;
  /** Every alarm so far; `incidents` holds only the latest, oldest first. */
  alarms: number;
  incidents: Incident[];
  judgeCalls: number;
  /** The id of the question that the agent is waiting on. */
  question?: string;
  /** Why the agent was stopped, for as long as it stays so. */
  stopped?: string;
}

/** Every recorded breaker with its alarms, the most recently updated first. */
export function listBreakers(): BreakerRecord[];

export interface Question {
  version: 1;
  id: string;
  /** The id and name of the breaker that asks. */
  breaker: string;
  name: string;
  project: string;
  /** Its `message` is the suggested correction. */
  incident: Incident;
  /** An ISO time, after which the agent stops. */
  expiresAt: string;
  /** Set once: the first answer, or null if the question closed without one. */
  answer?: Answer | null;
}

/** The questions that wait for an answer, the most urgent first. */
export function listQuestions(): Question[];
/** The first answer wins: a later one, or one after the time is up, throws with the code `question_closed`. */
export function answerQuestion(id: string, answer: Answer): Question;

/** A tool that may repeat freely in one folder and below it. Allowing Bash in one project must not blind the rest. */
export interface Allowance {
  tool: string;
  project: string;
}

export function readAllowlist(): Allowance[];
export function allowTool(allowance: Allowance): void;
export function disallowTool(allowance: Allowance): void;
