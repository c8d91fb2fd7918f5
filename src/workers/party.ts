import type { EventEmitter } from "node:events";
import { Redis } from "ioredis";
import { DeeploopError } from "../base/errors.ts";
import type { Address } from "./address.ts";
import { PREFIX } from "./protocol.ts";

export const TICK_MS = 1000;
/** A key outlives its last renewal by this long, since copying a large folder can hold up a healthy process. */
export const KEY_SECONDS = 300;
/** Ticks for which a peer may be without a connection, as it is just after Redis restarts. */
const ABSENCES = 4;

export interface Watch {
  peer: string;
  /** The key that this side keeps alive, and the one that the peer does, with its value. */
  ours: string;
  theirs: [key: string, value: string];
}

/** A driver or a worker, connected to Redis. It reconnects for ever, and commands wait meanwhile. */
export class Party {
  readonly id = crypto.randomUUID();
  readonly redis: Redis;
  readonly shown: string;
  /** Subscribed to a channel of its own, which tells others at once if the process is killed. */
  private readonly presence: Redis;

  private constructor({ shown, options }: Address) {
    this.shown = shown;
    const retryStrategy = (times: number): number => Math.min(100 * times, TICK_MS);
    this.redis = new Redis({ ...options, maxRetriesPerRequest: null, keepAlive: 10_000, retryStrategy });
    this.presence = quiet(this.redis.duplicate());
  }

  static async join(address: Address): Promise<Party> {
    const party = new Party(address);
    const { redis, presence, shown } = party;
    try {
      const refused = new Promise((_, reject) => redis.on("error", reject));
      await Promise.race([Promise.all([redis.ping(), presence.subscribe(channelOf(party.id))]), refused]);
    } catch (error) {
      party.leave();
      const { message, code } = error as NodeJS.ErrnoException;
      const { password } = address.options;
      const cause = (password ? message.replaceAll(password, "***") : message) || code;
      throw new DeeploopError("no_queue", `Cannot use Redis at ${shown}: ${cause}`);
    }
    return party;
  }

  /** Says when Redis goes away and comes back. */
  reportTo(say: (text: string) => void): void {
    const { redis, shown } = this;
    let away = false;
    redis.on("reconnecting", () => {
      if (!away) say(`Lost Redis at ${shown}. Waiting for it to come back.`);
      away = true;
    });
    redis.on("ready", () => {
      say("Redis is back.");
      away = false;
    });
  }

  /** For BullMQ's queues and workers. */
  get options(): { connection: Redis; prefix: string } {
    return { connection: this.redis, prefix: PREFIX };
  }

  async isPresent(peer: string): Promise<boolean> {
    const [, subscribers] = await this.redis.pubsub("NUMSUB", channelOf(peer));
    return Number(subscribers) > 0;
  }

  /** Keeps up this side of a lease, and calls `onLost` if either side lapses. Returns the function that stops it. */
  watch({ peer, ours, theirs: [key, value] }: Watch, onLost: () => void): () => void {
    let absences = 0;
    const check = async (): Promise<void> => {
      const { redis } = this;
      const [kept, held, present] = await Promise.all([
        redis.expire(ours, KEY_SECONDS),
        redis.get(key),
        this.isPresent(peer),
      ]);
      absences = present ? 0 : absences + 1;
      if (!kept || held !== value || absences >= ABSENCES) onLost();
    };
    const timer = setInterval(() => this.redis.status === "ready" && check().catch(() => {}), TICK_MS);
    return () => clearInterval(timer);
  }

  leave(): void {
    for (const connection of [this.redis, this.presence]) connection.disconnect();
  }
}

function channelOf(party: string): string {
  return `${PREFIX}:present:${party}`;
}

/** Every connection reports each failure to reconnect. The party's own says it once. */
export function quiet<T extends Pick<EventEmitter, "on">>(emitter: T): T {
  emitter.on("error", () => {});
  return emitter;
}

/** The result of `work`, unless `signal` fires first: a command to a Redis that is away may never return. */
export function unless<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Tidies up in Redis, if it answers soon. Whatever is left there expires or is ignored. */
export async function tidy(work: Promise<unknown>): Promise<void> {
  await unless(AbortSignal.timeout(2 * TICK_MS), work).catch(() => {});
}
