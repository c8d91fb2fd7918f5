import { readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { copyPackage } from "../support/package-copy.ts";
import { sandbox, writeFiles } from "../support/sandbox.ts";

const PROGRAM = `import { render } from "./base/render.ts";
import { word } from "./word.ts";
console.log(render("greeting.hbs", { word }));`;

function installed() {
  const box = sandbox({});
  const folder = copyPackage(join(box.dir, "dé loop"), { linked: true });
  const write = (files) => writeFiles(folder, files);
  write({
    "src/hello.ts": PROGRAM,
    "src/word.ts": 'export const word = "<é>";',
    "templates/greeting.hbs": "a {{word}}",
  });
  const options = { env: box.env, extendEnv: false, reject: false };
  const run = () => execa(process.execPath, [join(folder, "launcher/launch.cjs"), "src/hello.ts"], options);
  return { box, cache: join(folder, ".cache"), write, run };
}

test("bundles once, though several start together, and again when a source or template changes", async () => {
  const { cache, write, run } = installed();
  const outputs = await Promise.all([run(), run(), run()]);
  expect(outputs.map(({ stdout }) => stdout)).toEqual(["a <é>", "a <é>", "a <é>"]);
  const bundled = () => statSync(join(cache, "src_hello.ts.bundle")).ino;
  const first = bundled();
  await run();
  expect(bundled()).toBe(first);

  // The same length, which is all that V8 checks of cached code.
  write({ "src/word.ts": 'export const word = "<è>";' });
  expect((await run()).stdout).toBe("a <è>");
  write({ "templates/greeting.hbs": "b {{word}}" });
  expect((await run()).stdout).toBe("b <è>");
});

test("a cache that was cut short is made again", async () => {
  const { cache, run } = installed();
  await run();
  for (const file of readdirSync(cache)) truncateSync(join(cache, file), statSync(join(cache, file)).size - 100);
  expect((await run()).stdout).toBe("a <é>");
});

test("uses the user's cache folder when it cannot write its own", async () => {
  const { box, write, run } = installed();
  write({ ".cache": "a file in the way, which stops root too" });
  expect((await run()).stdout).toBe("a <é>");
  expect(readdirSync(join(box.env.HOME, ".cache/deeploop"), { recursive: true }).join()).toContain("hello.ts.bundle");
});

test("a source that does not compile is named on stderr, and no old bundle runs", async () => {
  const { write, run } = installed();
  await run();
  write({ "src/word.ts": "export const = ;" });
  expect(await run()).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("src/word.ts") });
});
