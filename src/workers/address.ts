import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";
import { DeeploopError } from "../base/errors.ts";

/** Where Redis is. Only `shown` may reach a log or a record. */
export interface Address {
  shown: string;
  options: RedisOptions;
}

/** Reads `redis[s]://[[user]:password@]host[:port][/db]`. No error repeats what was written. */
export function parseAddress(written: string): Address {
  const refuse = (cause: string): never => {
    const form = "redis://[user:password@]host[:port][/db], or rediss:// for TLS";
    throw new DeeploopError(
      "usage",
      `--queue: ${cause}. Expected ${form}, with any @ : / ? # % in a password escaped.`,
    );
  };
  const url = URL.canParse(written.trim()) ? new URL(written.trim()) : refuse("not a URL");
  if (!["redis:", "rediss:"].includes(url.protocol)) refuse("not a Redis URL");
  if (!url.hostname) refuse("it names no host");
  if (!/^(\/\d*)?$/.test(url.pathname + url.search + url.hash)) refuse("only a database number may follow the host");
  const decode = (part: string): string | undefined => {
    try {
      return decodeURIComponent(part) || undefined;
    } catch {
      return refuse("it has a % that begins no escape");
    }
  };
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const options = {
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decode(url.username),
    password: decode(url.password),
    // Hosted services route by the TLS server name, which Node does not send unasked.
    tls: url.protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
  };
  return { shown: `${url.protocol}//${url.host}${url.pathname}`, options };
}
