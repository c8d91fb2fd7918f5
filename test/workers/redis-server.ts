import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { Redis } from "ioredis";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A Redis of the caller's own, on loopback, with its files in `dir`. `flags` is given the port. */
export async function launchRedis(dir, flags = () => []) {
  const port = await freePort();
  let child = null;
  const redis = {
    port,
    url: `redis://127.0.0.1:${port}`,
    start() {
      const args = ["--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", "", ...flags(port)];
      child = execa("redis-server", args.map(String), { reject: false });
      return new Promise((resolve, reject) => {
        child.stdout.on("data", (chunk) => String(chunk).includes("Ready to accept") && resolve());
        child.then(({ stdout, stderr }) => reject(new Error(`redis-server ended: ${stdout}${stderr}`)));
      });
    },
    async kill() {
      child.kill("SIGKILL");
      await child;
    },
    /** Waits until this many workers or drivers have joined. */
    async subscribers(count) {
      const client = new Redis(redis.url);
      while ((await client.pubsub("CHANNELS")).length < count) await sleep(100);
      client.disconnect();
    },
  };
  await redis.start();
  return redis;
}
