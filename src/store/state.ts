import { join } from "node:path";
import * as z from "zod/mini";
import { DeeploopError } from "../base/errors.ts";
import { readText } from "./files.ts";
import type { Run } from "./run.ts";

const VERSION = 1;
const [text, number] = [z.string(), z.number()];
const [maybeText, maybeNumber] = [z.nullable(text), z.nullable(number)];

/** Base against final, freshly measured. */
const figures = z.object({
  baseline: number,
  final: number,
  change: number,
  low: maybeNumber,
  high: maybeNumber,
  samples: number,
});

const stateSchema = z.object({
  version: z.literal(VERSION),
  tag: text,
  state: z.enum(["running", "paused", "finished", "merged"]),
  /** Why it is paused or finished. */
  code: maybeText,
  reason: maybeText,
  since: text,
  session_id: maybeText,
  started_at: text,
  base: text,
  /** From the ledger. `best` is null until there is a baseline. */
  experiments: number,
  anchor: text,
  best: maybeNumber,
  /** How many rows have reached the branch, the worktree and the journal. */
  applied: number,
  in_flight: z.nullable(z.object({ kind: text, hypothesis: maybeText, since: text })),
  /** Set while the model is held up, as by a rate limit. */
  waiting: z.nullable(z.object({ reason: text, since: text })),
  /** Turns in a row that brought nothing to measure. */
  idle_turns: number,
  /** Working seconds so far, and the monotonic clock when they were last counted. */
  elapsed: number,
  counted_at: number,
  tokens: number,
  dollars: number,
  steering: z.array(text),
  lessons: z.array(text),
  ideas: z.array(text),
  /** Limits that the user raised above the plan's. */
  limits: z.partial(z.object({ experiments: number, time: number, tokens: number, dollars: number })),
  /** The row count at which a finished run was last extended, and a target that the user chose to go past. */
  extended_at: number,
  passed_target: maybeNumber,
  /** The anchor last checked against the target, with fresh measurements. */
  target_check: z.nullable(z.object({ anchor: text, target: number, met: z.boolean() })),
  final: z.nullable(
    z.extend(figures, { base: text, anchor: text, holdout: z.nullable(figures), notes: z.array(text) }),
  ),
});

export type State = z.infer<typeof stateSchema>;
export type Figures = z.infer<typeof figures>;

/** Seconds on a clock that all processes share and that, on Linux, halts while the machine sleeps. */
export function monotonicSeconds(): number {
  return Number(process.hrtime.bigint() / 1_000_000n) / 1000;
}

export function newState(tag: string, base: string): State {
  const now = new Date().toISOString();
  return {
    version: VERSION,
    tag,
    state: "running",
    code: null,
    reason: null,
    since: now,
    session_id: null,
    started_at: now,
    base,
    experiments: 0,
    anchor: base,
    best: null,
    applied: 0,
    in_flight: null,
    waiting: null,
    idle_turns: 0,
    elapsed: 0,
    counted_at: monotonicSeconds(),
    tokens: 0,
    dollars: 0,
    steering: [],
    lessons: [],
    ideas: [],
    limits: {},
    extended_at: 0,
    passed_target: null,
    target_check: null,
    final: null,
  };
}

/** The fields that change when a run moves to another state. */
export function moveTo(state: State["state"], code: string | null, reason: string | null): Partial<State> {
  return { state, code, reason, since: new Date().toISOString(), waiting: null, idle_turns: 0 };
}

export function readStateFile(run: Run, folder: string = run.dir): State {
  const file = join(folder, "state.json");
  const fail = (cause: string): never => {
    const cure = `Move it away, and \`deeploop resume --tag ${run.tag}\` rebuilds it from the ledger.`;
    throw new DeeploopError("bad_state", `${file}: ${cause}. ${cure}`);
  };
  const written = readText(file);
  let document: { version?: unknown } | null;
  try {
    document = JSON.parse(written);
  } catch (error) {
    return fail(`not valid JSON: ${(error as Error).message}`);
  }
  if (typeof document?.version === "number" && document.version > VERSION) {
    throw new DeeploopError(
      "bad_state",
      `${file} has format version ${document.version}. Upgrade deeploop to open it.`,
    );
  }
  const result = stateSchema.safeParse(document);
  if (result.success) return result.data;
  return fail(`${result.error.issues[0]?.path.join(".") || "the whole value"} is missing or of the wrong kind`);
}
