import { networkInterfaces } from "node:os";
import { DeeploopError } from "../../../base/errors.ts";
import { chooseAddress } from "../../../dashboard/network.ts";
import { findRepository } from "../../../git/repository.ts";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import type { Invocation, Output } from "../../command.ts";
import { insideClaude } from "../breaker/options.ts";

type Use = Invocation<{ port?: number; lan?: string | true; revoke?: boolean }>;

const LAST_PORT = 65_535;

function addressOf({ options: { lan } }: Use): string | undefined {
  return lan === undefined ? undefined : chooseAddress(lan, networkInterfaces());
}

export async function consent(use: Use): Promise<ConsentRequest | undefined> {
  const address = addressOf(use);
  return address
    ? insideClaude(use, "dashboard", `Open the dashboard to the local network, at ${address}.`)
    : undefined;
}

/** Returns once it listens. The server then keeps the process alive. */
export async function run(use: Use): Promise<Output> {
  const { port, revoke = false } = use.options;
  if (Number(port) > LAST_PORT) throw new DeeploopError("usage", `--port: the limit is ${LAST_PORT}, but got ${port}.`);
  // Breakers, governed tasks and recorded loops can be shown from any folder.
  const repository = await findRepository(use.cwd).catch((error) => {
    if (error.code !== "no_repository") throw error;
    return undefined;
  });
  const trusted = use.claudeSession === undefined;
  const { serveDashboard } = await import("../../../dashboard/server.ts");
  const links = await serveDashboard({ repository, port, address: addressOf(use), trusted, revoke });

  const lines = [`Dashboard: ${links.url}`];
  if (links.lan_url) {
    const { renderUnicodeCompact } = await import("uqr");
    lines.push(
      `On the local network: ${links.lan_url}`,
      renderUnicodeCompact(links.lan_url, { border: 2 }),
      "That is plain HTTP, so use it on a network that you trust.",
    );
  }
  const limited = "The model can read this link, so it cannot merge or answer questions. For a link that can, run";
  lines.push(
    trusted
      ? "Whoever has the link can steer and merge. Ctrl-C stops the dashboard."
      : `${limited} \`deeploop dashboard\` in your own terminal.`,
  );
  return { json: links, text: lines.join("\n") };
}
