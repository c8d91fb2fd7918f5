import { expect, test } from "vitest";
import { findDetours } from "../../src/evals/audit/detours.ts";
import { sandbox } from "../support/sandbox.ts";

const detours = (bench) =>
  findDetours({ root: "/app", checkout: sandbox({ bench }).repo, scope: ["src/a.js"], commands: [] });

test.each(['import "/app/src/a.js"', "cc -I/app/src", "file:///app/src/a.js"])(
  "%s names the user's copy",
  async (text) => {
    expect(await detours(text)).toEqual([expect.stringContaining("bench uses the absolute path /app/src")]);
  },
);

test.each(['import "./app"', "cd packages/app/src", "$(pwd)/app"])("%s does not", async (text) => {
  expect(await detours(text)).toEqual([]);
});
