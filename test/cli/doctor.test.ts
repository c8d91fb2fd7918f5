import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const examine = async (box, options) =>
  Object.fromEntries((await box.json(["doctor"], options)).checks.map(({ name, ...finding }) => [name, finding]));

test("says whether the plugin is missing, enabled, disabled or without hooks, and the cure", async () => {
  const box = sandbox();
  const settings = (value) => writeFiles(box.env.HOME, { ".claude/settings.json": value });
  expect(await examine(box)).toMatchObject({
    git: { status: "ok" },
    repository: { status: "ok" },
    hooks: { status: "warning", detail: expect.stringContaining("claude plugin install") },
  });
  settings({ enabledPlugins: { "deeploop@deeploop": true } });
  expect((await examine(box)).hooks.status).toBe("ok");
  expect((await examine(box, { env: { CLAUDE_CODE_SESSION_ID: "one" } })).hooks.status).toBe("problem");
  settings({ enabledPlugins: { "deeploop@deeploop": false } });
  expect((await examine(box)).hooks.detail).toContain("claude plugin enable deeploop@deeploop");
  settings({ disableAllHooks: true });
  expect(await box.cli(["doctor"])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("disableAllHooks") });
});

test("names a missing git and a home that cannot be made", async () => {
  const box = sandbox();
  const env = { PATH: box.dir, DEEPLOOP_HOME: join(box.repo, "README.md/home") };
  expect(await examine(box, { env })).toMatchObject({
    git: { status: "problem", detail: expect.stringContaining("not on PATH") },
    home: { status: "problem", detail: expect.stringContaining("README.md") },
  });
});
