import { once } from "node:events";
import { type Job, Queue, Worker } from "bullmq";
import { DeeploopError } from "../base/errors.ts";
import { localBench } from "../loop/local-bench.ts";
import { denial } from "../plan/approval.ts";
import type { LoadedPlan } from "../plan/load.ts";
import { Depot } from "./depot.ts";
import { type Party, quiet, tidy } from "./party.ts";
import { type Answer, leaseQueue, leaseSchema, orderQueue, orderSchema } from "./protocol.ts";
import { type Premises, Tenancy } from "./tenancy.ts";

export interface Service {
  loaded: LoadedPlan;
  /** The folder for which the operator approved the plan, and from which its ignored files are copied. */
  source: string;
  say(text: string): void;
  signal: AbortSignal;
}

/** Measures for any driver of this plan, one lease at a time, until `signal` fires. */
export async function serve(party: Party, { loaded, source, say, signal }: Service): Promise<void> {
  const { plan, hash } = loaded;
  const depot = new Depot(hash);
  party.reportTo(say);
  const closing = new AbortController();
  let fault: unknown;
  let tenancy: Tenancy | undefined;
  let held: Promise<void> | undefined;
  const close = (): void => {
    closing.abort();
    tenancy?.end();
  };
  const quit = (error: unknown): void => {
    fault ??= error;
    close();
  };
  const authorise = (): void => {
    const cause = denial({ repository: source, hash });
    if (cause) throw new DeeploopError("not_approved", `The plan may no longer run: ${cause}.`);
  };
  const premises: Premises = {
    ...{ party, depot, say, quit },
    bench: (signal) => localBench({ owner: depot, plan, source, progress: say, signal, authorise }),
  };

  const takeLease = async (job: Job): Promise<void> => {
    const request = leaseSchema.parse(job.data);
    if (closing.signal.aborted) return;
    tenancy = new Tenancy(premises, request);
    held = tenancy.hold(() => job.updateProgress(1)).catch(quit);
    await held;
  };
  const takeOrder = async ({ name, data }: Job): Promise<Answer> => {
    if (!tenancy || data?.lease !== tenancy.request.lease) return null;
    if (name === "order") return tenancy.serve(orderSchema.parse(data));
    tenancy.end();
    return null;
  };
  const options = { ...party.options, runRetryDelay: 500 };
  const workers = [
    quiet(new Worker(leaseQueue(hash), takeLease, options)),
    // A release must get through while an order is under way.
    quiet(new Worker(orderQueue(party.id), takeOrder, { ...options, concurrency: 2 })),
  ];
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  say(`Ready for plan ${hash.slice(0, 12)} at ${party.shown}.`);

  signal.addEventListener("abort", close);
  if (!signal.aborted && !closing.signal.aborted) await once(closing.signal, "abort");
  const closed = Promise.all(workers.map((worker) => worker.close()));
  await tidy(Promise.all([held, closed]));
  await tidy(quiet(new Queue(orderQueue(party.id), party.options)).obliterate({ force: true }));
  if (fault) throw fault;
}
