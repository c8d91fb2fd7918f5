import { resolve } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { Breaker } from "../breaker/breaker.ts";
import type { Step, Usage } from "../breaker/types.ts";
import { allowedTools } from "./allowlist.ts";
import { withExcerpt } from "./excerpts.ts";
import { answerQuestion, awaitAnswer, closeQuestion, DEFAULT_WAIT_SECONDS, postQuestion } from "./questions.ts";
import { newRecord, saveRecord, withIncident } from "./records.ts";
import { decisionOf, respond, settle } from "./respond.ts";
import {
  type Answer,
  type BreakerRecord,
  type Decision,
  type Excerpt,
  type Incident,
  MODES,
  type SupervisorOptions,
} from "./types.ts";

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

  get incidents(): readonly Incident[] {
    return this.#record.incidents;
  }

  get stopped(): string | undefined {
    return this.#record.stopped;
  }

  get usage(): Usage {
    return this.#breaker.usage;
  }

  observe(step: Step): Promise<Decision> {
    const timed = { ...step, at: step.at ?? Date.now() };
    const decision = this.#queue.then(() => this.#stop ?? this.#decide(timed));
    this.#queue = decision.catch(() => {});
    return decision;
  }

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

    let incident = await respond(alarm, { record, recent, task, root: record.project, judge, corrections, judgeCalls });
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
