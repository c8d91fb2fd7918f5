import { resolve } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { Breaker, type BreakerOptions } from "../breaker/breaker.ts";
import type { Step, Usage } from "../breaker/types.ts";
import type { Judge } from "../judge/types.ts";
import { allowedTools } from "./allowlist.ts";
import { withExcerpt } from "./excerpts.ts";
import {
  answerQuestion,
  awaitAnswer,
  closeQuestion,
  DEFAULT_WAIT_SECONDS,
  postQuestion,
  type Question,
} from "./questions.ts";
import { type BreakerRecord, newRecord, saveRecord, withIncident } from "./records.ts";
import { decisionOf, type Opinion, respond, settle } from "./respond.ts";
import { type Answer, type Decision, type Excerpt, type Incident, MODES, type Mode } from "./types.ts";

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
  readonly #options: SupervisorOptions;
  readonly #breaker: Breaker;
  readonly #recorded: boolean;
  #record: BreakerRecord;
  #recent: Excerpt[] = [];
  #stop: Decision | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: SupervisorOptions = {}) {
    const { mode = "auto", name, root = "." } = options;
    if (!MODES.includes(mode))
      throw new DeeploopError("bad_mode", `Expected the mode auto or flag, but got "${mode}".`);
    this.#options = options;
    this.#breaker = new Breaker(options);
    this.#recorded = name !== undefined || mode === "flag";
    this.#record = newRecord({ id: crypto.randomUUID(), name: name ?? "agent", project: resolve(root), mode });
    this.#update(this.#record);
  }

  /** The latest alarms and what came of each, oldest first. */
  get incidents(): readonly Incident[] {
    return this.#record.incidents;
  }

  /** Why the agent was stopped, if it was. */
  get stopped(): string | undefined {
    return this.#record.stopped;
  }

  get usage(): Usage {
    return this.#breaker.usage;
  }

  /** Steps are taken in the order given, so a question pauses every caller. After a stop, the answer is always stop. */
  observe(step: Step): Promise<Decision> {
    const timed = { ...step, at: step.at ?? Date.now() };
    const decision = this.#queue.then(() => this.#stop ?? this.#decide(timed));
    this.#queue = decision.catch(() => {});
    return decision;
  }

  /** Forgets the steps so far, but not their cost. Call it when you reset the agent's files or its context. */
  forget(): void {
    this.#queue = this.#queue.then(() => this.#breaker.forget());
  }

  async #decide(step: Step): Promise<Decision> {
    const { allow = [], judge, task = "", corrections, judgeCalls } = this.#options;
    const record = this.#record;
    if (this.#recorded) this.#breaker.allow = [...allow, ...allowedTools(record.project)];
    const recent = withExcerpt(this.#recent, step, this.usage.steps);
    this.#recent = recent;
    const alarm = this.#breaker.observe(step);
    if (!alarm) return { action: "continue" };

    const consult =
      judge &&
      (async (): Promise<Opinion> => {
        return (await import("./consult.ts")).consult(judge, { alarm, task, recent, root: record.project });
      });
    let incident = await respond(alarm, { record, recent, consult, corrections, judgeCalls });
    if (incident.outcome === "asked") incident = settle(incident, await this.#ask(incident));
    this.#update(withIncident(record, incident));
    const decision = decisionOf(incident);
    if (decision.action === "stop") this.#stop = decision;
    return decision;
  }

  async #ask(incident: Incident): Promise<Answer | undefined> {
    const question = postQuestion(this.#record, incident, this.#options.waitSeconds ?? DEFAULT_WAIT_SECONDS);
    this.#update({ ...withIncident(this.#record, incident), question: question.id });
    const closed = new AbortController();
    const answered = awaitAnswer(question.id);
    const prompt = async (): Promise<Answer | undefined> => {
      const answer = await this.#options.ask?.(question, closed.signal);
      try {
        if (answer) answerQuestion(question.id, answer);
      } catch (error) {
        if ((error as DeeploopError).code !== "question_closed") throw error;
      }
      return answered;
    };
    try {
      return await Promise.race([answered, prompt()]);
    } finally {
      closed.abort();
      closeQuestion(question.id);
    }
  }

  #update(record: BreakerRecord): void {
    this.#record = record;
    if (this.#recorded) saveRecord(record);
  }
}
