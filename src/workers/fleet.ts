import { Queue, QueueEvents } from "bullmq";
import { DeeploopError } from "../base/errors.ts";
import { isVoted } from "../evals/schema.ts";
import type { Bench, Station } from "../loop/bench.ts";
import type { LoadedPlan } from "../plan/load.ts";
import type { Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import { Lease, LeaseLost, type Line } from "./lease.ts";
import { type Party, quiet, TICK_MS, tidy } from "./party.ts";
import { leaseQueue, orderQueue } from "./protocol.ts";

/** So many workers lost over one piece of work are no accident: it may be what kills them. */
const MOST_LOSSES = 5;
/** An event holds a whole answer, so few are kept. */
const EVENTS = { maxLen: 100 };

export interface Errand {
  loaded: LoadedPlan;
  progress(text: string): void;
  /** Ends a measurement under way. */
  signal: AbortSignal;
  /** Ends a wait for a worker or for Redis. */
  paused: AbortSignal;
}

/** The workers behind one Redis, as a driver sees them. */
export class Fleet {
  private readonly party: Party;
  private readonly run: Run;
  private readonly say: (text: string) => void;
  private readonly lines = new Map<string, Line>();

  constructor(party: Party, run: Run, say: (text: string) => void) {
    this.party = party;
    party.reportTo(say);
    this.run = run;
    this.say = say;
  }

  /** Work whose worker is lost begins again on another, so that no verdict mixes two machines. */
  bench(errand: Errand): Bench | undefined {
    const { metric, guards } = errand.loaded.plan;
    if (isVoted(metric) || guards.some(({ mode }) => mode === "user")) {
      this.say("A judge or you decide this plan's verdicts, so it is measured on this machine and not by workers.");
      return undefined;
    }
    const lease: Bench["lease"] = async (work) => {
      for (let losses = 0; losses < MOST_LOSSES; ) {
        const lease = new Lease(this.party, this.run, readStanding(this.run).state.base);
        try {
          return await this.under(lease, errand, work);
        } catch (error) {
          if (!(error instanceof LeaseLost)) throw error;
          if (!lease.grant) continue;
          losses++;
          this.say(`Lost touch with the worker on ${lease.grant.host}. Its measurements are taken again.`);
        }
      }
      const cure = "See the workers' own output: the commands may be exhausting their memory.";
      throw new DeeploopError("worker", `${MOST_LOSSES} workers in a row were lost over one measurement. ${cure}`);
    };
    return { pairsOnly: true, lease };
  }

  async close(): Promise<void> {
    await tidy(Promise.all([...this.lines.values()].flatMap(({ queue, events }) => [queue.close(), events.close()])));
  }

  private async under<T>(lease: Lease, errand: Errand, work: (station: Station) => Promise<T>): Promise<T> {
    const { loaded, progress, signal, paused } = errand;
    const { redis, shown } = this.party;
    const leases = this.line(leaseQueue(loaded.hash));
    const giveUpIfTold = (): void => {
      const stuck = !lease.grant || redis.status !== "ready";
      if (signal.aborted || (paused.aborted && stuck)) lease.end(new DeeploopError("not_running", "It was paused."));
    };
    const timer = setInterval(giveUpIfTold, TICK_MS / 5);
    const onWait = async (): Promise<void> => {
      const none = (await leases.queue.getActiveCount()) === 0;
      progress(none ? `Waiting for a worker at ${shown} with plan ${loaded.hash.slice(0, 12)}` : "Queued for a worker");
    };
    try {
      await lease.acquire(leases, (worker) => this.line(orderQueue(worker)), onWait);
      return await work(lease);
    } finally {
      clearInterval(timer);
      await lease.release(leases);
    }
  }

  private line(name: string): Line {
    const { options } = this.party;
    const line = this.lines.get(name) ?? {
      queue: quiet(new Queue(name, { ...options, streams: { events: EVENTS } })),
      // From the start of the stream, so that a job which ends before this is listening is not missed.
      events: quiet(new QueueEvents(name, { ...options, lastEventId: "0" })),
    };
    this.lines.set(name, line);
    return line;
  }
}
