import { existsSync } from "node:fs";
import { join } from "node:path";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished } from "vitest";
import { PREFIX } from "../../src/workers/protocol.ts";
import { awaiting, project, SUM, until } from "../agents/project.ts";
import { writeFiles } from "../support/sandbox.ts";
import { startRedis, startWorker, testWith } from "./redis.ts";

/** A run of three patches, held up on its one worker in the middle of the second's measurement. */
async function heldUp(flags) {
  const hold = `echo "$WORKER $DEEPLOOP_SEED" >> "$HOME/measuring"; ${awaiting("$HOME/go")}`;
  const box = project({ metric: { command: `if grep -qx 80 src/b; then ${hold}; fi; ${SUM}` } });
  const redis = await startRedis(box, flags);
  const worker = await startWorker(box, redis.url, "first");
  const args = [...box.offer(["a", "a", 90], ["b", "b", 80], ["c", "c", 110]), "--queue", redis.url];
  const driver = box.launch([...box.begin, ...args]);
  await until(() => existsSync(join(box.env.HOME, "measuring")));

  /** Lets the measurement go on, and checks that no experiment was lost or doubled. */
  const completes = async (by = driver) => {
    writeFiles(box.env.HOME, { go: "" });
    expect(await by.ended).toMatchObject({ state: "finished", experiments: 3, final: { baseline: 300, final: 270 } });
    expect(box.rows().map(({ hypothesis, status }) => `${hypothesis} ${status}`)).toEqual([
      "a keep",
      "b keep",
      "c discard",
    ]);
    expect(JSON.parse(box.read(".deeploop/t/logs/2.json")).samples).toHaveLength(Number(box.rows()[1].samples));
  };
  return { box, redis, worker, driver, args, completes };
}

testWith(["redis-server"], "a worker killed in mid-job is replaced", async () => {
  const { box, redis, worker, driver, completes } = await heldUp();
  worker.child.kill("SIGKILL");
  await startWorker(box, redis.url, "second");
  await completes();
  expect(driver.said).toContain("Lost touch with the worker");
});

testWith(["redis-server"], "jobs delivered twice are carried out once", async () => {
  const { box, redis, completes } = await heldUp();
  await startWorker(box, redis.url, "second");
  const connection = new Redis(redis.url).on("error", () => {});
  onTestFinished(() => connection.disconnect());
  const copies = [];
  for (const key of await connection.keys(`${PREFIX}:*:active`)) {
    const queue = new Queue(key.split(":")[1], { connection, prefix: PREFIX }).on("error", () => {});
    for (const { name, data } of await queue.getActive()) copies.push(await queue.add(name, data));
  }
  expect(copies.map(({ name }) => name).sort()).toEqual(["lease", "order"]);
  const lease = copies.find(({ name }) => name === "lease");
  await expect.poll(() => lease.isCompleted(), { timeout: 60_000 }).toBe(true);

  await completes();
  const [heldSeed, ...later] = box.read("../home/measuring").split("\n");
  expect(later).not.toContain(heldSeed);
});

for (const [what, flags] of [
  ["its data", ["--appendonly", "yes", "--appendfsync", "always"]],
  ["nothing", []],
]) {
  testWith(["redis-server"], `Redis restarts, and remembers ${what}`, async () => {
    const { redis, worker, driver, completes } = await heldUp(() => flags);
    await redis.kill();
    await until(() => [driver, worker].every(({ said }) => said.includes("Lost Redis")));
    await redis.start();
    await completes();
  });
}

testWith(["redis-server"], "a driver that is killed carries on, and its worker is freed", async () => {
  const { box, worker, driver, args, completes } = await heldUp();
  const served = () => worker.said.split("Served").length;
  const before = served();
  driver.child.kill("SIGKILL");
  await until(() => served() > before);
  await completes(box.launch(["run", "--tag", "t", ...args]));
});

testWith(["redis-server"], "a driver and a worker can be stopped while Redis is away", async () => {
  const { redis, worker, driver } = await heldUp();
  await redis.kill();
  for (const { child } of [driver, worker]) child.kill("SIGINT");
  expect(await driver.ended).toMatchObject({ state: "paused", code: "user", experiments: 1 });
  expect(await worker.ended).toMatchObject({ state: "stopped" });
});
