export interface Usage {
  tokens?: number;
  dollars?: number;
}

/** One piece of work for an agent, which remembers nothing of earlier ones. */
export interface Turn {
  prompt: string;
  /** The only folder that it may edit, and where it runs. */
  folder: string;
  /** The user's checkout. */
  project: string;
  /** It is writing a plan: it reads the project, and nothing has been approved to run. */
  drafting?: boolean;
  /** Names the turn's source to people, such as "speed, lane 2". */
  label: string;
  env: Record<string, string>;
  /** Ends the turn early. */
  signal: AbortSignal;
  /** What is left of a limit on dollars. */
  dollars?: number;
  /** What the other lanes are trying at this moment. */
  others(): string[];
  /** Says what the agent is trying, for the other lanes. */
  announce(idea: string): void;
  spend(usage: Usage): void;
  /** Something that the user should know. It goes in the journal too. */
  note(text: string): void;
}

export type Reply =
  | { kind: "done"; hypothesis: string }
  /** It has nothing more to offer, now or later. */
  | { kind: "exhausted" }
  /** Its service is busy or down. `until` is when that ends, in milliseconds since the epoch, if it said. */
  | { kind: "limited"; reason: string; until?: number }
  /** Its edits, if any, are half made. `fatal` when another turn would fail alike. */
  | { kind: "failed"; reason: string; fatal?: boolean };

/** Whatever proposes changes: it edits files and states a hypothesis, and never learns how to score one. */
export interface Agent {
  /** It offers a fixed list of changes, so a turn that brings nothing new is no sign of trouble. */
  recorded?: boolean;
  take(turn: Turn): Promise<Reply>;
}
