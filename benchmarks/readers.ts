// How long each reader takes on large input, beside the least that its input can cost, and the memory that it needs.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { observe } from "../src/evals/observe.ts";
import { metricSchema } from "../src/evals/schema.ts";
import { runCommand } from "../src/shell/command.ts";

const cwd = mkdtempSync(join(tmpdir(), "deeploop-readers-"));
const repeat = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join("");
const git = (...args: string[]): string => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();

mkdirSync(join(cwd, "src"));
for (let file = 0; file < 2000; file++) {
  writeFileSync(
    join(cwd, `src/${file}.ts`),
    repeat(100, (line) => `export const v${line} = f(${file}, g(${line}));\n`),
  );
}
git("init", "--quiet");
git("add", "src");
git("-c", "user.name=b", "-c", "user.email=b@localhost", "commit", "--quiet", "--no-gpg-sign", "--message=b");
const commit = git("rev-parse", "HEAD");
const cases = repeat(50_000, (test) => `<testcase classname="file${test % 500}" name="test ${test}" time="0.1"/>\n`);
writeFileSync(join(cwd, "junit"), `<testsuite>${cases}</testsuite>`);
const lines = repeat(100, (line) => `DA:${line + 1},${line % 3}\n`);
writeFileSync(
  join(cwd, "lcov"),
  repeat(2000, (file) => `SF:src/${file}.ts\n${lines}end_of_record\n`),
);

const flood = "yes 'step 1234 of a long and talkative benchmark' | head -c 250000000; echo";
const loud = `${flood}; echo METRIC x=1; ${flood}`;
const EVALS: [string, Record<string, unknown>][] = [
  ["METRIC line, alone", { command: "echo METRIC x=1" }],
  ["METRIC line in 500 MB", { command: loud }],
  ["pattern in 500 MB", { command: loud, pattern: "x=(\\d+)" }],
  ["JUnit, 50,000 tests", { mode: "tests", command: "cp junit out", junit: "out" }],
  ["lcov, 200,000 lines", { mode: "tests", command: "cp lcov out", coverage: "out" }],
  ["diff pattern, 2,000 files", { mode: "diff", pattern: "g\\(" }],
  ["ast-grep rule, 2,000 files", { mode: "diff", rule: "g($A)" }],
];

async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
const median = (values: number[]): string => values.toSorted((a, b) => a - b)[1]?.toFixed(0) ?? "";

console.log("Synthetic data. Median of 3, interleaved with the bare command.\n");
console.log("| Input | Bare command, ms | With the reader, ms | Peak memory so far, MB |\n|---|---|---|---|");
for (const [name, keys] of EVALS) {
  const spec = metricSchema.parse({ name: "x", direction: "lower", ...keys });
  const [bare, read]: [number[], number[]] = [[], []];
  for (let round = 0; round < 3; round++) {
    bare.push(
      await milliseconds(() => runCommand(String(keys.command ?? "cat src/* > /dev/null"), { cwd, timeout: 600 })),
    );
    read.push(
      await milliseconds(async () => {
        const seen = await observe(spec, { cwd, commit, base: commit, env: {} });
        if (!seen.ok) throw new Error(`${name} ${seen.reason}`);
      }),
    );
  }
  console.log(
    `| ${name} | ${median(bare)} | ${median(read)} | ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} |`,
  );
}
rmSync(cwd, { recursive: true });
