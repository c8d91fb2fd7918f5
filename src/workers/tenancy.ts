import { once } from "node:events";
import { hostname } from "node:os";
import { DeeploopError, reportError } from "../base/errors.ts";
import { plural } from "../base/format.ts";
import type { Bench } from "../loop/bench.ts";
import type { Depot } from "./depot.ts";
import { KEY_SECONDS, type Party, tidy, unless } from "./party.ts";
import { type Answer, bundleKey, claimKey, type Dispatch, type Grant, type LeaseRequest, wantKey } from "./protocol.ts";

export interface Premises {
  party: Party;
  depot: Depot;
  bench(signal: AbortSignal): Bench;
  say(text: string): void;
  /** The worker may not go on, as when its approval is withdrawn. */
  quit(error: unknown): void;
}

/** The worker's side of one lease. */
export class Tenancy {
  readonly request: LeaseRequest;
  private readonly premises: Premises;
  private readonly ended = new AbortController();
  private readonly bench: Bench;
  private last: { sequence: number; answer: Promise<Answer> } | undefined;

  constructor(premises: Premises, request: LeaseRequest) {
    this.premises = premises;
    this.request = request;
    this.bench = premises.bench(this.ended.signal);
  }

  end(): void {
    this.ended.abort();
  }

  /** Claims the lease, unless it is stale or was delivered to another worker too, and holds it until it ends. */
  async hold(announce: () => Promise<void>): Promise<void> {
    const { party, depot, say } = this.premises;
    const { lease, driver, root, tag } = this.request;
    const [wanted, present] = await Promise.all([party.redis.exists(wantKey(lease)), party.isPresent(driver)]);
    if (!wanted || !present) return;
    const has = await depot.open(root);
    const built = await this.bench.lease(async (station) =>
      [0, 1].map((slot) => has.find((commit) => station.slotOf(commit) === slot) ?? null),
    );
    const grant = JSON.stringify({ worker: party.id, host: hostname(), has, built } satisfies Grant);
    if (!(await party.redis.set(claimKey(lease), grant, "EX", KEY_SECONDS, "NX"))) return;

    const unwatch = party.watch({ peer: driver, ours: claimKey(lease), theirs: [wantKey(lease), driver] }, () =>
      this.end(),
    );
    announce().catch(() => {});
    if (!this.ended.signal.aborted) await once(this.ended.signal, "abort");
    unwatch();
    await Promise.all([this.last?.answer, tidy(party.redis.del(claimKey(lease)))]);
    say(`Served ${plural(this.last?.sequence ?? 0, "order")} for "${tag}".`);
    await depot.compact();
  }

  /** An order that is delivered twice is carried out once. */
  serve(dispatch: Dispatch): Promise<Answer> | null {
    const { sequence } = dispatch;
    if (sequence > (this.last?.sequence ?? 0) && !this.ended.signal.aborted) {
      this.last = { sequence, answer: this.carryOut(dispatch) };
    }
    return this.last?.sequence === sequence ? this.last.answer : null;
  }

  private async carryOut({ lease, sequence, bundled, order }: Dispatch): Promise<Answer> {
    const { party, depot, say, quit } = this.premises;
    try {
      if (bundled.length > 0) {
        const content = await unless(this.ended.signal, party.redis.getBuffer(bundleKey(lease, sequence)));
        if (!content) return null;
        await Promise.all([
          depot.receive(this.request.root, { commits: bundled, content }),
          tidy(party.redis.del(bundleKey(lease, sequence))),
        ]);
        say(`Received ${plural(bundled.length, "commit")} in ${content.length} bytes.`);
      }
      return { observations: await this.bench.lease((station) => station.measure(order)) };
    } catch (error) {
      if (error instanceof DeeploopError && ["not_approved", "bad_plan"].includes(error.code)) quit(error);
      return this.ended.signal.aborted ? null : { error: reportError(error) };
    }
  }
}
