import { mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { assertAgreement } from "../support/agreement.ts";
import { startedRun } from "../support/run.ts";

const mount = (...args) => execaSync("mount", args, { reject: false }).exitCode === 0;

/** A run whose repository and home are on a small disk of their own. Mounting one takes root. */
async function runOnOwnDisk(skip) {
  const disk = mkdtempSync(join(tmpdir(), "deeploop-disk-"));
  onTestFinished(() => {
    execaSync("umount", ["--lazy", disk], { reject: false });
    rmSync(disk, { recursive: true });
  });
  skip(!mount("-t", "tmpfs", "-o", "size=4m", "tmpfs", disk), "cannot mount a tmpfs");
  vi.stubEnv("TMPDIR", disk);
  const starting = startedRun();
  vi.unstubAllEnvs();
  return { ...(await starting), disk };
}

test("a disk that fills at any step of an experiment is named, and loses nothing", async ({ skip }) => {
  const run = await runOnOwnDisk(skip);
  const ballast = join(run.disk, "ballast");
  // A record of several blocks can be written in part.
  for (const letter of "abcde") await run.json(["steer", letter.repeat(2000)]);
  let [value, refusals] = [100, 0];
  for (let blocks = 0; blocks === refusals * 2; blocks += 2) {
    run.edit(--value);
    const { bavail, bsize } = statfsSync(run.disk);
    writeFileSync(ballast, Buffer.alloc((bavail - blocks) * bsize));
    const { error } = await run.json(["try", "Lower it"]);
    rmSync(ballast);
    if (error) {
      expect(error).toMatchObject({ code: "disk_full", message: expect.stringContaining("Free some space") });
      refusals++;
    }
    await run.json(["resume"]);
    if (run.rows().at(-1).value !== value) await run.json(["try", "Lower it"]);
    expect(assertAgreement(run.repo, "t").map((row) => row.value + row.experiment)).toEqual(
      Array(101 - value).fill(100),
    );
  }
  expect(refusals).toBeGreaterThan(3);
});

test("a read-only disk is named, and the run goes on once it is writable", async ({ skip }) => {
  const run = await runOnOwnDisk(skip);
  run.edit(90);
  expect(mount("-o", "remount,ro", run.disk)).toBe(true);
  const { error } = await run.json(["try", "Lower it"]);
  mount("-o", "remount,rw", run.disk);
  expect(error).toMatchObject({ code: "not_writable", message: expect.stringContaining(run.repo) });
  expect(await run.json(["try", "Lower it"])).toMatchObject({ experiment: 1, status: "keep" });
});
