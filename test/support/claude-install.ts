import { statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { poll, tryAcquire } from "../../src/store/lock.ts";
import { root } from "./sandbox.ts";

const folder = join(root, "test/claude-code");

/** The real Claude Code executable, installed on first use. */
export async function claudeBinary() {
  const link = join(folder, "node_modules/.bin/claude");
  const lock = await poll(() => tryAcquire(join(root, ".cache/claude-code.lock")));
  try {
    // Until the install is complete, the link is missing or names a small placeholder.
    if ((statSync(link, { throwIfNoEntry: false })?.size ?? 0) < 1e6) {
      await execa("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder });
      await execa(process.execPath, ["install.cjs"], { cwd: join(folder, "node_modules/@anthropic-ai/claude-code") });
    }
  } finally {
    lock.release();
  }
  return link;
}
