import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { DeeploopError } from "../base/errors.ts";
import type { Repository } from "../git/repository.ts";
import { createApp } from "./app.ts";
import { gate } from "./gate.ts";
import { Links } from "./links.ts";
import { readAhead } from "./runs.ts";

const LOOPBACK = "127.0.0.1";
const FIRST_PORT = 7337;

export interface DashboardOptions {
  repository: Repository | undefined;
  port: number | undefined;
  /** An address to listen on besides loopback. */
  address: string | undefined;
  trusted: boolean;
  revoke: boolean;
}

/** Starts the server, and gives its links once it listens. */
export async function serveDashboard(options: DashboardOptions): Promise<{ url: string; lan_url: string | null }> {
  const { repository, address } = options;
  const links = new Links(repository);
  const addresses = [...new Set([LOOPBACK, address ?? LOOPBACK])];
  const listener = getRequestListener(createApp(repository, gate(links, ["localhost", "[::1]", ...addresses])).fetch);
  const servers = await listen(listener, addresses, options.port ?? links.lastPort ?? FIRST_PORT).catch((error) => {
    if (options.port !== undefined || error.code !== "port_taken") throw error;
    return listen(listener, addresses, 0);
  });
  try {
    const port = portOf(servers[0] as Server);
    const token = links.issue(port, options);
    readAhead(repository);
    const urlAt = (host: string): string => `http://${host}:${port}/?token=${token}`;
    return { url: urlAt(LOOPBACK), lan_url: address ? urlAt(address) : null };
  } catch (error) {
    for (const server of servers) server.close();
    throw error;
  }
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}

/** One server for each address, all on one port. */
async function listen(listener: RequestListener, addresses: string[], port: number): Promise<Server[]> {
  const servers: Server[] = [];
  for (const address of addresses) {
    const server = createServer(listener).listen(servers[0] ? portOf(servers[0]) : port, address);
    await once(server, "listening").catch((cause: NodeJS.ErrnoException) => {
      for (const other of servers) other.close();
      if (cause.code === "EADDRINUSE") {
        throw new DeeploopError("port_taken", `Port ${port} is in use. Choose another with --port, or leave that out.`);
      }
      const why = cause.code === "EADDRNOTAVAIL" ? "it is not an address of this machine" : cause.message;
      throw new DeeploopError("no_network", `The dashboard cannot listen on ${address}, port ${port}: ${why}.`);
    });
    servers.push(server);
  }
  return servers;
}
