import { BlockList, isIPv4 } from "node:net";
import type { NetworkInterfaceInfo } from "node:os";
import { DeeploopError } from "../base/errors.ts";

/** RFC 1918's ranges. Home networks mostly use the first, and containers the last. */
const PRIVATE_RANGES: [string, number][] = [
  ["192.168.0.0", 16],
  ["10.0.0.0", 8],
  ["172.16.0.0", 12],
];

/** The one address that `--lan` adds. Unless it is named, it is private: listening on all could include a public one. */
export function chooseAddress(named: string | true, interfaces: NodeJS.Dict<NetworkInterfaceInfo[]>): string {
  if (named !== true) {
    if (isIPv4(named) && named !== "0.0.0.0") return named;
    throw new DeeploopError("usage", `--lan: expected one IPv4 address of this machine, but got "${named}".`);
  }
  const addresses = Object.values(interfaces).flatMap((infos = []) => infos.map(({ address }) => address));
  const [chosen] = PRIVATE_RANGES.flatMap(([network, prefix]) => {
    const range = new BlockList();
    range.addSubnet(network, prefix);
    return addresses.filter((address) => range.check(address));
  });
  if (chosen) return chosen;
  throw new DeeploopError("no_network", "This machine has no private IPv4 address. Name one with --lan ADDRESS.");
}
