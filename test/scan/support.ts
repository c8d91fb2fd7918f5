import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { loadRules } from "../../src/scan/rules.ts";
import { scan } from "../../src/scan/scan.ts";
import { writeFiles } from "../support/sandbox.ts";

export const rules = loadRules();

export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "deeploop-scan-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export const scanFiles = (files) => scan(folderWith(files), rules);

/** Reads a fixture whose sections begin `=== title` and whose files begin `--- path`. */
export function casesIn(text) {
  return text
    .split(/^=== /m)
    .slice(1)
    .map((section) => {
      const [title, ...files] = section.split(/^--- /m);
      return [title.trim(), Object.fromEntries(files.map((file) => file.split(/\n(.*)/s, 2)))];
    });
}
