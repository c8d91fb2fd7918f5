import type { Alarm } from "../breaker/types.ts";

export const MODES = ["auto", "flag"] as const;
export type Mode = (typeof MODES)[number];

export const ACTIONS = ["terminate", "continue", "allow", "prompt"] as const;
export type Action = (typeof ACTIONS)[number];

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
