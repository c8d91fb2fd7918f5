import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, startedRun } from "../support/run.ts";
import { writeFiles } from "../support/sandbox.ts";

test("nothing runs without consent, and in Claude Code --yes is none", async () => {
  const run = project({ plan: { add: ["eval.sh"], setup: 'touch "$OUT/ran"' } });
  writeFiles(run.dir, { "eval.sh": "true\n" });
  const start = ["start", "--plan", run.planFile];
  const inClaude = { env: { CLAUDE_CODE_SESSION_ID: "s1" } };
  expect(await run.json(["check", "--plan", run.planFile])).toMatchObject({ approved: false });
  expect((await run.json(start)).error.message).toMatch(/touch "\$OUT\/ran".*not a sandbox/s);
  expect((await run.json([...start, "--yes"], inClaude)).error.message).toContain("their own terminal");
  await run.json(["approve", "--plan", run.planFile, "--yes"]);
  appendFileSync(join(run.dir, "eval.sh"), "# edited\n");
  expect((await run.json(start)).error.code).toBe("no_consent");
  expect(existsSync(join(run.dir, "ran"))).toBe(false);

  await run.json(["approve", "--plan", run.planFile, "--yes"]);
  expect(await run.json(start, inClaude)).toMatchObject({ baseline: 100, session_id: "s1" });
  expect(run.git("show", "deeploop/make-value-smaller:eval.sh")).toContain("edited");
  expect(await run.json(["status", "--session", "s1"])).toMatchObject({ resume_command: "claude --resume s1" });
  expect((await run.json(["status", "--session", ""])).error.code).toBe("no_run");
});

test("a record that is open, malformed, symlinked or revoked denies execution", async () => {
  const run = await startedRun();
  const approvals = join(run.env.DEEPLOOP_HOME, "approvals");
  const record = join(
    approvals,
    readdirSync(approvals, { recursive: true }).find((name) => name.endsWith(".json")),
  );
  const relink = () => {
    renameSync(record, join(run.dir, "record"));
    symlinkSync(join(run.dir, "record"), record);
  };
  const damages = [
    [() => chmodSync(record, 0o640), "open to other users"],
    [() => writeFileSync(record, "null"), "malformed"],
    [relink, "symbolic link"],
    [() => rmSync(record), "not been approved"],
    [() => run.json(["revoke"]), "not been approved"],
  ];
  for (const [damage, cause] of damages) {
    await damage();
    expect((await run.attempt(90)).error).toMatchObject({
      code: "not_approved",
      message: expect.stringContaining(cause),
    });
    await run.json(["approve", "--yes"]);
  }
  expect(await run.attempt(90)).toMatchObject({ experiment: 1, status: "keep" });
});
