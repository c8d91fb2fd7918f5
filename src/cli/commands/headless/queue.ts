import { type Address, parseAddress } from "../../../workers/address.ts";
import type { Party } from "../../../workers/party.ts";

/** Reads `--queue`, and takes its credentials out of whatever an error message, a child process or `ps` could show. */
export function takeAddress(written: string): Address {
  const address = parseAddress(written);
  if (process.argv.some((word) => word.includes(written))) {
    process.argv = process.argv.map((word) => word.replace(written, () => address.shown));
    process.title = ["deeploop", ...process.argv.slice(2)].join(" ");
  }
  delete process.env.DEEPLOOP_QUEUE;
  return address;
}

export async function connected<T>(address: Address, work: (party: Party) => Promise<T>): Promise<T> {
  const party = await (await import("../../../workers/party.ts")).Party.join(address);
  try {
    return await work(party);
  } finally {
    party.leave();
    // While Redis is away, BullMQ's own connections cannot be closed, and would keep the process alive.
    setTimeout(() => process.exit(), 1000).unref();
  }
}
