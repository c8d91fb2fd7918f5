import type { Queue, QueueEvents } from "bullmq";
import { DeeploopError } from "../base/errors.ts";
import type { Observation } from "../evals/types.ts";
import type { Order, Station } from "../loop/bench.ts";
import type { Run } from "../store/run.ts";
import { makeBundle } from "./bundle.ts";
import { KEY_SECONDS, type Party, TICK_MS, tidy, unless } from "./party.ts";
import { type Answer, bundleKey, claimKey, type Grant, grantSchema, type LeaseRequest, wantKey } from "./protocol.ts";

/** One of BullMQ's queues, and news of its jobs. */
export interface Line {
  queue: Queue;
  events: QueueEvents;
}

/** The worker, or what Redis knew of the lease, is gone. Whatever was measured under it is void. */
export class LeaseLost extends Error {}

const BRIEFLY = { removeOnComplete: { count: 2 }, removeOnFail: { count: 2 } };

/** The driver's side of one lease: a station on a worker. */
export class Lease implements Station {
  grant: Grant | undefined;
  private readonly party: Party;
  private readonly run: Run;
  private readonly request: LeaseRequest;
  private readonly ended = new AbortController();
  private line: Line | undefined;
  private unwatch: (() => void) | undefined;
  private sequence = 0;

  constructor(party: Party, run: Run, root: string) {
    this.party = party;
    this.run = run;
    this.request = { lease: crypto.randomUUID(), driver: party.id, root, tag: run.tag };
  }

  /** Makes whatever is waiting on the lease throw `reason`. */
  end(reason: unknown): void {
    this.ended.abort(reason);
  }

  /** Waits for a worker to take it. `onWait` is called for as long as none has. */
  async acquire(leases: Line, lineTo: (worker: string) => Line, onWait: () => Promise<void>): Promise<void> {
    const { redis } = this.party;
    const { lease, driver } = this.request;
    await this.step(redis.set(wantKey(lease), driver, "EX", KEY_SECONDS));
    await this.step(
      leases.queue.add("lease", this.request, { jobId: lease, removeOnComplete: true, removeOnFail: true }),
    );
    const claim = await this.until(leases.events, `progress:${lease}`, async (late) => {
      const claim = await redis.get(claimKey(lease));
      if (claim || !late) return claim ?? undefined;
      const [wanted, job] = await Promise.all([redis.expire(wantKey(lease), KEY_SECONDS), leases.queue.getJob(lease)]);
      if (!wanted || !job) throw new LeaseLost();
      return void (await onWait());
    });
    this.grant = grantSchema.parse(JSON.parse(claim));
    this.line = lineTo(this.grant.worker);
    const watch = { peer: this.grant.worker, ours: wantKey(lease) };
    this.unwatch = this.party.watch({ ...watch, theirs: [claimKey(lease), claim] }, () => this.end(new LeaseLost()));
  }

  slotOf(commit: string): number | undefined {
    const slot = this.grant?.built.indexOf(commit) ?? -1;
    return slot < 0 ? undefined : slot;
  }

  async measure(order: Order): Promise<(Observation | null)[]> {
    const [grant, { queue, events }] = [this.grant as Grant, this.line as Line];
    const [{ lease }, sequence] = [this.request, ++this.sequence];
    const bundled = await this.send(grant, [order.base, ...order.runs.map(({ commit }) => commit)], sequence);
    const jobId = `${lease}-${sequence}`;
    await this.step(queue.add("order", { lease, sequence, bundled, order }, { jobId, ...BRIEFLY }));
    const answer = await this.until(events, `completed:${jobId}`, async () => {
      const job = await queue.getJob(jobId);
      if (!job || job.failedReason) throw new LeaseLost();
      return job.finishedOn ? (job.returnvalue as Answer) : undefined;
    });
    if (answer === null) throw new LeaseLost();
    if ("error" in answer)
      throw new DeeploopError("worker", `The worker on ${grant.host} failed: ${answer.error.message}`);
    for (const { commit, slot } of order.runs) grant.built[slot] = commit;
    return answer.observations;
  }

  /** Frees the worker. Should Redis be away, the worker finds out by itself. */
  async release(leases: Line): Promise<void> {
    const { lease } = this.request;
    this.unwatch?.();
    const told = this.line?.queue.add("release", { lease }, BRIEFLY) ?? leases.queue.remove(lease);
    await tidy(Promise.all([this.party.redis.del(wantKey(lease)), told]));
  }

  /** Puts those of these commits that the worker lacks where it will look, and names them. */
  private async send(grant: Grant, commits: string[], sequence: number): Promise<string[]> {
    const wanted = [...new Set(commits)].filter((commit) => !grant.has.includes(commit));
    if (wanted.length === 0) return [];
    const bundle = await makeBundle(this.run, this.request.root, wanted, grant.has);
    grant.has.push(...wanted);
    const key = bundleKey(this.request.lease, sequence);
    if (bundle) await this.step(this.party.redis.set(key, bundle.content, "EX", KEY_SECONDS));
    return bundle?.commits ?? [];
  }

  private step<T>(work: Promise<T>): Promise<T> {
    return unless(this.ended.signal, work);
  }

  /** Looks at once, at each `event`, and every tick, since an event is lost with a connection. */
  private async until<T>(
    events: QueueEvents,
    event: string,
    look: (late: boolean) => Promise<T | undefined>,
  ): Promise<T> {
    const emitter = events as NodeJS.EventEmitter;
    for (let late = false; ; ) {
      let wake: (late?: unknown) => void = () => {};
      const woken = new Promise((resolve) => {
        wake = resolve;
      });
      const timer = setTimeout(wake, TICK_MS, true);
      emitter.once(event, wake);
      try {
        const found = await this.step(look(late));
        if (found !== undefined) return found;
        late = (await this.step(woken)) === true;
      } finally {
        clearTimeout(timer);
        emitter.off(event, wake);
      }
    }
  }
}
