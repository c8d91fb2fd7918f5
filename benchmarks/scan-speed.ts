// Times `deeploop scan` on 10,000 files, in turns with ast-grep's own CLI looking for the same kinds of loop.
// npx tsx benchmarks/scan-speed.ts [--checkouts DIR] [--rounds N]
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import fc from "fast-check";
import { packageRoot } from "../src/base/package.ts";
import { grammarOf } from "../src/syntax/languages.ts";

const FILES = 10_000;
const { values } = parseArgs({ options: { checkouts: { type: "string" }, rounds: { type: "string", default: "3" } } });

const LOOP_KINDS = {
  TypeScript: ["for_statement", "for_in_statement", "while_statement", "do_statement"],
  Tsx: ["for_statement", "for_in_statement", "while_statement", "do_statement"],
  JavaScript: ["for_statement", "for_in_statement", "while_statement", "do_statement"],
  Python: ["for_statement", "while_statement"],
  Bash: ["for_statement", "c_style_for_statement", "while_statement"],
};
const rules = Object.entries(LOOP_KINDS)
  .map(([language, kinds]) =>
    JSON.stringify({ id: language, language, rule: { any: kinds.map((kind) => ({ kind })) } }),
  )
  .join("\n---\n");

/** A seeded sample of the source files under `from`, repeated in further folders if there are too few. */
function fill(folder: string, from: string): number {
  const all = readdirSync(from, { recursive: true, encoding: "utf8" })
    .filter((path) => grammarOf(path) && statSync(join(from, path)).isFile())
    .sort();
  const count = Math.min(FILES, all.length);
  const [sample = []] = fc.sample(fc.shuffledSubarray(all, { minLength: count }), { seed: 1, numRuns: 1 });
  let bytes = 0;
  for (let index = 0; index < FILES; index++) {
    const path = String(sample[index % count]);
    // ast-grep passes over hidden folders, and both must read the same files.
    const copy = join(folder, String(Math.floor(index / count)), path.replace(/(^|\/)\./g, "$1"));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(join(from, path), copy);
    bytes += statSync(copy).size;
  }
  return bytes;
}

const folder = mkdtempSync(join(tmpdir(), "deeploop-scan-"));
try {
  const bytes = fill(folder, values.checkouts ?? join(packageRoot, "src"));
  console.log(
    `${FILES} files, ${Math.round(bytes / 1e6)} MB, from ${values.checkouts ?? "copies of deeploop's own source (synthetic)"}`,
  );
  const commands = {
    "ast-grep scan": [
      join(packageRoot, "node_modules/.bin/ast-grep"),
      "scan",
      "--inline-rules",
      rules,
      "--json=stream",
      folder,
    ],
    "deeploop scan": [join(packageRoot, "bin/deeploop"), "scan", "--json", folder],
  };
  await execa(join(packageRoot, "bin/deeploop"), ["--version"]);
  const rows = [];
  for (let round = 0; round < Number(values.rounds); round++) {
    const seconds: Record<string, number> = {};
    for (const [name, [program = "", ...args]] of Object.entries(commands)) {
      seconds[name] = Math.round((await execa(program, args, { stdout: "ignore" })).durationMs / 10) / 100;
    }
    const [baseline = 0, scanner = 0] = Object.values(seconds);
    rows.push({ ...seconds, ratio: Number((scanner / baseline).toFixed(2)) });
  }
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true });
}
