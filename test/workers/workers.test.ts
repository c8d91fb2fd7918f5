import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { project, SUM, until } from "../agents/project.ts";
import { writeFiles } from "../support/sandbox.ts";
import { startRedis, startWorker, testWith } from "./redis.ts";

testWith(["redis-server"], "unlike workers are never compared, and commits reach them incrementally", async () => {
  // Only workers have a value for WORKER, and each has its own handicap.
  const command = `[ -n "$WORKER" ] && ${SUM} handicap`;
  const files = { ".gitignore": "handicap\n", bulk: randomBytes(100_000).toString("hex") };
  const box = project({ metric: { command }, bring: ["handicap"] }, files);
  box.git("commit", "--allow-empty", "--message=History that stays here");
  box.write({ handicap: "0\n" });
  const { url } = await startRedis(box);
  const workers = await Promise.all([
    startWorker(box, url, "fast", { files: { handicap: "0\n" } }),
    startWorker(box, url, "slow", { files: { handicap: "1000\n" } }),
  ]);
  const offered = box.offer(["worse", "a", 101], ["better", "b", 90], ["worse too", "a", 102], ["good", "c", 95]);
  const { final } = await box.json([...box.begin, ...offered, "--lanes", "2", "--queue", url]);

  const kept = box.rows().filter(({ status }) => status === "keep");
  expect(kept.map(({ hypothesis }) => hypothesis).sort()).toEqual(["better", "good"]);
  expect(final.baseline - final.final).toBe(15);
  for (const { said } of workers) {
    const [first, ...later] = [...said.matchAll(/in (\d+) bytes/g)].map(([, bytes]) => Number(bytes));
    expect(first).toBeGreaterThan(100_000);
    expect(Math.max(...later)).toBeLessThan(2000);
  }
  expect(box.git("for-each-ref", "refs/deeploop/t/sending")).toBe("");
  workers[0].child.kill("SIGTERM");
  expect(await workers[0].ended).toMatchObject({ state: "stopped" });
});

testWith(["redis-server"], "a worker runs only the plan that its operator approved, while they do", async () => {
  const box = project();
  const { url } = await startRedis(box);
  const unasked = await box.json(["worker", "--queue", url, "--plan", box.planFile]);
  expect(unasked.error.code).toBe("no_consent");
  const other = { "plan.json": box.read(box.planFile).replace("cut the cost", "another goal") };
  const stranger = await startWorker(box, url, "stranger", { files: other });

  const driver = box.launch([...box.begin, ...box.offer(["better", "a", 90]), "--queue", url]);
  await until(() => driver.said.includes("Waiting for a worker"));
  await box.json(["pause"]);
  expect(await driver.ended).toMatchObject({ state: "paused", best: null });
  expect(stranger.said).not.toContain("Served");

  const revoked = await startWorker(box, url, "revoked");
  await execa("rm", ["-r", join(revoked.options.env.DEEPLOOP_HOME, "approvals")]);
  const again = box.launch(["run", "--tag", "t", "--patches", box.patches, "--queue", url]);
  expect((await revoked.ended).error.code).toBe("not_approved");
  await startWorker(box, url, "approved");
  expect(await again.ended).toMatchObject({ state: "finished", best: 290 });
});

testWith(
  ["redis-server", "openssl"],
  "rediss:// works, and its password reaches no output, record or command",
  async () => {
    const box = project({ metric: { command: `env; ${SUM}` }, limits: { experiments: 1 } });
    const [key, certificate] = ["key.pem", "certificate.pem"].map((name) => join(box.dir, name));
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    await execa("openssl", [...request.split(" "), "-keyout", key, "-out", certificate]);
    const { port } = await startRedis(box, (port) => [
      ...["--port", 0, "--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key],
      ...["--tls-auth-clients", "no", "--requirepass", "hunter2/@"],
    ]);
    const url = `rediss://:hunter2%2F%40@127.0.0.1:${port}`;
    const env = { NODE_EXTRA_CA_CERTS: certificate };
    const worker = await startWorker(box, url, "worker", { env });
    const begin = [...box.begin, "--agent-command", 'env > "$HOME/env"; echo 90 > src/a'];

    const refusals = await Promise.all([
      box.cli([...begin, "--queue", url]),
      box.cli([...begin, "--queue", url.replace("%40", "wrong")], { env }),
      box.cli([...begin, "--queue", url.replace("%2F", "/")], { env }),
      box.cli([...begin, "--queue", url], { env: { ...env, CLAUDE_CODE_SESSION_ID: "one" } }),
    ]);
    const causes = [/certificate/, /WRONGPASS/, /--queue: /, /Only the user can allow/];
    expect(refusals.map(({ stderr }) => stderr)).toEqual(causes.map((cause) => expect.stringMatching(cause)));
    const driven = await box.cli(begin, { env: { ...env, DEEPLOOP_QUEUE: url } });
    expect(driven.stdout).toContain("cost: 300 to 290");
    expect(worker.said).toContain("Served");

    writeFiles(box.dir, {
      output: [worker.said, ...[...refusals, driven].map((ran) => ran.stdout + ran.stderr)].join(),
    });
    expect((await execa("grep", ["-rl", "hunter2", box.dir], { reject: false })).stdout).toBe("");
  },
);
