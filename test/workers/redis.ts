import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { onTestFinished, test } from "vitest";
import { until } from "../agents/project.ts";
import { writeFiles } from "../support/sandbox.ts";
import { launchRedis } from "./redis-server.ts";

/** A test that needs these programs. Without one it is skipped, except in CI. */
export function testWith(programs, name, body) {
  const missing = programs.find(
    (program) => execaSync("sh", ["-c", `command -v ${program}`], { reject: false }).failed,
  );
  test(name, ({ skip }) => (missing && process.env.CI !== "true" ? skip(`${missing} is not installed`) : body()));
}

export async function startRedis(box, flags) {
  const redis = await launchRedis(box.dir, flags);
  onTestFinished(redis.kill);
  return redis;
}

/** A worker as on another machine: a folder and a home of its own, no repository, and `WORKER` set to its name. */
export async function startWorker(box, url, name, { env = {}, files = {} } = {}) {
  const cwd = join(box.dir, name);
  mkdirSync(cwd, { recursive: true });
  writeFiles(cwd, { "plan.json": box.read(box.planFile), ...files });
  const options = { cwd, env: { DEEPLOOP_HOME: join(box.dir, `${name}-state`), WORKER: name, ...env } };
  const worker = box.launch(["worker", "--queue", url, "--plan", "plan.json", "--yes"], options);
  await until(() => worker.said.includes("Ready"));
  return Object.assign(worker, { options });
}
