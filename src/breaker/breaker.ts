import { findOverrun, validateBudget } from "./budget.ts";
import { LineMemory, type LineSnapshot } from "./line-memory.ts";
import { normalise } from "./normalise.ts";
import { judgeNovelty, type Mark } from "./novelty.ts";
import { findLoop } from "./patterns.ts";
import type { Alarm, BreakerOptions, Budget, Step, Usage } from "./types.ts";

/** Steps remembered in all, and how far back one agent's own are compared. */
const WINDOW = 64;
const LOOKBACK = 40;
/** New steps after which an alarm is a new loop, not the last one going on. */
const RECOVERY = 10;

/** A breaker's whole memory, as JSON of bounded size. */
export interface BreakerSnapshot {
  version: 1;
  marks: Mark[];
  lines: LineSnapshot;
  usage: Usage;
  lastAt?: number;
  /** The last step that altered anything. */
  changed: number;
  /** For each role that has looped: how many alarms it has had running, and its new steps since the last. */
  loops: { role: string; streak: number; progress: number }[];
}

/** Watches an agent's steps for loops and overruns. It uses no file, clock or network. */
export class Breaker {
  /** As the `allow` option. It may be replaced between steps. */
  allow: readonly string[];
  readonly #budget: Budget;
  readonly #state: Omit<BreakerSnapshot, "lines">;
  #lines: LineMemory;

  constructor({ budget = {}, allow = [] }: BreakerOptions = {}, snapshot?: BreakerSnapshot) {
    validateBudget(budget);
    this.#budget = budget;
    this.allow = allow;
    const usage = { steps: 0, tokens: 0, cost: 0, seconds: 0 };
    const { lines, ...state } = snapshot ?? { version: 1, marks: [], lines: undefined, usage, changed: -1, loops: [] };
    this.#state = state;
    this.#lines = new LineMemory(lines);
  }

  get usage(): Usage {
    return this.#state.usage;
  }

  /** Takes the next step, and gives the alarm that it raises, if any. After an alarm the count starts again. */
  observe(step: Step): Alarm | undefined {
    const state = this.#state;
    const before = state.usage;
    this.#spend(step);
    const mark = this.#mark(step, before.steps);
    if (mark.news === "new") {
      state.loops = state.loops.map((loop) =>
        loop.role === mark.role ? { ...loop, progress: loop.progress + 1 } : loop,
      );
    }
    const counted = state.marks.filter(({ reported, tool }) => !reported && !this.allow.includes(tool));
    const found =
      findOverrun(this.#budget, before, state.usage) ??
      (counted.at(-1) === mark ? findLoop(mark, counted, state.changed) : undefined);
    if (!found) return undefined;
    const involved = state.marks.filter((one) => found.steps.includes(one.step));
    const tools = [...new Set(involved.map(({ tool }) => tool))];
    const streak = this.#rearm(involved);
    return { step: mark.step, ...found, tool: mark.tool, tools, ...(step.agent && { agent: step.agent }), streak };
  }

  /** Forgets the steps so far, but not their cost: for when the world was reset, and doing them again is right. */
  forget(): void {
    this.#state.marks = [];
    this.#state.loops = [];
    this.#lines = new LineMemory();
  }

  snapshot(): BreakerSnapshot {
    return { ...this.#state, lines: this.#lines.snapshot() };
  }

  /** Starts the count again for the agents in an alarm, and gives its streak. Their steps stay known. */
  #rearm(involved: Mark[]): number {
    const state = this.#state;
    const agents = new Set(involved.map(({ agent }) => agent));
    const roles = new Set(involved.map(({ role }) => role));
    const going = state.loops.filter(({ role, progress }) => roles.has(role) && progress < RECOVERY);
    const streak = 1 + Math.max(0, ...going.map((loop) => loop.streak));
    const others = state.loops.filter(({ role }) => !roles.has(role)).slice(-WINDOW);
    state.loops = [...others, ...[...roles].map((role) => ({ role, streak, progress: 0 }))];
    state.marks = state.marks.map((mark) => (agents.has(mark.agent) ? { ...mark, score: 0, reported: true } : mark));
    return streak;
  }

  #spend({ tokens, cost, at }: Step): void {
    const { usage, lastAt } = this.#state;
    this.#state.usage = {
      steps: usage.steps + 1,
      tokens: usage.tokens + (tokens || 0),
      cost: usage.cost + (cost || 0),
      seconds: usage.seconds + (at === undefined ? 0 : Math.max(0, at - (lastAt ?? at)) / 1000),
    };
    if (at !== undefined) this.#state.lastAt = Math.max(at, lastAt ?? at);
  }

  #mark(step: Step, index: number): Mark {
    const state = this.#state;
    const normalised = normalise(step);
    const { print } = normalised;
    const own = state.marks.filter(({ agent }) => agent === print.agent).slice(-LOOKBACK);
    const novelty = judgeNovelty(normalised, own, this.#lines.absorb(normalised.lines), state.changed);
    if (this.allow.includes(print.tool)) novelty.weight = Math.min(0, novelty.weight);
    const isNew = novelty.news === "new";
    const score = Math.max(0, (own.at(-1)?.score ?? 0) + novelty.weight);
    const mark = { ...print, ...novelty, step: index, score };
    if (isNew && print.writes && print.fault === undefined && !own.some(({ call }) => call === print.call)) {
      state.changed = index;
    }
    if (normalised.experiment && (isNew || novelty.news === "recheck")) this.forget();
    state.marks = [...state.marks.slice(1 - WINDOW), mark];
    return mark;
  }
}
