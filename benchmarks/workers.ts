// What workers add when the eval is slow. It only waits, so all of them can share this machine. Needs redis-server.
//   npx tsx benchmarks/workers.ts [--wait SECONDS]   The default, 10, takes about 11 minutes.
import { parseArgs } from "node:util";
import { launchRedis } from "../test/workers/redis-server.ts";
import { pace, report, waitingProject } from "./throughput/pace.ts";

const TURNS = 5;
const { wait } = parseArgs({ options: { wait: { type: "string", default: "10" } } }).values;

async function measure(count, wins) {
  const box = waitingProject(Number(wait), TURNS * Math.max(1, count));
  if (count === 0) return pace(box, { wins }).finally(box.remove);
  const redis = await launchRedis(box.dir);
  const queue = ["--queue", redis.url];
  const workers = Array.from({ length: count }, () =>
    box.launch(["worker", ...queue, "--plan", "../plan.json", "--yes"]),
  );
  try {
    await redis.subscribers(count);
    return await pace(box, { lanes: count, wins, more: queue });
  } finally {
    for (const { child } of workers) child.kill();
    await Promise.all(workers.map(({ result }) => result));
    await redis.kill();
    box.remove();
  }
}

for (const wins of [false, true]) {
  console.log(`${wins ? "One winner in five" : "No winner"}: a measurement takes ${wait} s, thinking no time`);
  const [one, eight, local] = await Promise.all([1, 8, 0].map((count) => measure(count, wins)));
  report("1 worker", one, one);
  report("8 workers", eight, one);
  report("no queue", local, one);
}
