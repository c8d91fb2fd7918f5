import type { Language } from "./code/tree.ts";

export interface Cap {
  /** As written, such as `MAX_ATTEMPTS`. */
  expression: string;
  /** Its number, where a literal, a constant or a default gives one. */
  value: number | null;
}

export interface Place {
  name: string;
  path: string;
  line: number;
}

/** `boolean`: only pass or fail. `self-graded`: a model is the judge. `none`: nothing checks the work. */
export type Weakness = "boolean" | "self-graded" | "none";

/** What ends a loop: a check's result, the model's own word, deeploop's monitor, a count, or nothing at all. */
export type Stop = "check" | "model" | "monitor" | "cap" | "none";

export interface AgentLoop {
  path: string;
  /** A loop's keyword, a recursive function's definition, or a graph's conditional edge. */
  line: number;
  /** `capped-loop`, `open-loop`, `critique-revise`, `recursion`, `shell-harness`, `framework-loop`, or a graph rule's. */
  kind: string;
  language: Language;
  function: string | null;
  stop: Stop[];
  cap: Cap | null;
  framework: string | null;
  /** The lines of the loops of any sort around it in its function, outermost first. */
  nested_in: number[];
  /** The number that a monitor could watch. */
  signal: string | null;
  /** The model call that the check's result reaches. */
  model_call: Place | null;
  verifier: Place | null;
  weak_verifier: Weakness | null;
}

export interface Skipped {
  path: string;
  reason: string;
}

export interface ScanReport {
  version: 1;
  /** The folder that paths start from. */
  root: string;
  files: number;
  loops: AgentLoop[];
  skipped: Skipped[];
}
