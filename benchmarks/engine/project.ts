import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { formatRow, OWN_LAYOUT, parseLedger } from "../../src/store/ledger-format.ts";

export const bin = resolve(import.meta.dirname, "../../bin/deeploop");

/** A repository of `files` files whose metric, the first line of src/value, costs nothing. */
export function project({ files = 50, plan = {} } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "deeploop-bench-")));
  const repo = join(dir, "repo");
  const env = { PATH: process.env.PATH, HOME: dir, DEEPLOOP_HOME: join(dir, "state") };
  const write = (file, text) => {
    mkdirSync(dirname(resolve(repo, file)), { recursive: true });
    writeFileSync(resolve(repo, file), text);
  };
  const git = (...args) => execFileSync("git", args, { cwd: repo, env, encoding: "utf8", maxBuffer: 1e9 }).trim();
  write("../.gitconfig", "[user]\nname = Benchmark\nemail = benchmark@example.com\n[gc]\nauto = 0\n");
  write("src/value", "1000000\n");
  for (let n = 1; n < files; n++)
    write(`lib/${n % 20}/${Math.floor(n / 1000)}/${n}.js`, `export const value = ${n};\n`.repeat(20));
  git("init", "--quiet", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--quiet", "--message=Begin");
  git("gc", "--quiet");
  const metric = { name: "value", direction: "lower", command: 'read -r value < src/value; echo "$value"' };
  const limits = { experiments: 100_000 };
  write(
    "../plan.json",
    JSON.stringify({ goal: "lower", scope: ["src/**"], metric, convergence: "off", limits, ...plan }),
  );

  /** Starts a command; `result` is its JSON, or undefined if it was killed. */
  const launch = (args, more = {}) => {
    const child = spawn(process.execPath, [bin, ...args, "--json"], {
      cwd: repo,
      env: { ...env, ...more },
      stdio: ["ignore", "pipe", "ignore"],
    });
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    return {
      child,
      result: once(child, "close").then(() => (chunks.length ? JSON.parse(Buffer.concat(chunks)) : undefined)),
    };
  };
  const json = async (...args) => {
    const result = await launch(args).result;
    if (result.error) throw new Error(`deeploop ${args.join(" ")}: ${result.error.message}`);
    return result;
  };
  const startArgs = (tag) => ["start", "--plan", "../plan.json", "--tag", tag, "--yes"];
  const edit = (text, tag = "t") => write(`.deeploop/${tag}/worktree/src/value`, `${text}\n`);

  /** Makes the run `experiments` long by repeating its last row, which must be a discard. */
  const lengthen = (experiments, tag = "t") => {
    const file = join(repo, ".deeploop", tag, "results.tsv");
    const text = readFileSync(file, "utf8");
    const { rows } = parseLedger(text, file);
    const more = Array.from({ length: experiments + 1 - rows.length }, (_, index) => {
      const experiment = rows.length + index;
      const hypothesis = `Idea ${experiment}: hoist the lookup out of the inner loop, and reuse the buffer between calls`;
      return formatRow({ ...rows.at(-1), experiment, hypothesis, patch: `p${experiment}-0` }, OWN_LAYOUT);
    });
    writeFileSync(file, text + more.join(""));
    return json("resume", "--tag", tag);
  };
  const remove = () => rmSync(dir, { recursive: true, force: true });
  return { dir, repo, env, git, write, launch, json, startArgs, edit, lengthen, remove };
}
