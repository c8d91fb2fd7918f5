import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { root } from "./sandbox.ts";

/** This package as a fresh clone has it, uncommitted edits included. `linked` lends it the installed dependencies. */
export function copyPackage(to, { linked = false } = {}) {
  const listing = execaSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root });
  for (const file of listing.stdout.split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(to, file));
  }
  if (linked) symlinkSync(join(root, "node_modules"), join(to, "node_modules"));
  return to;
}
