import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { execa, execaSync } from "execa";
import { onTestFinished } from "vitest";

export const root = resolve(import.meta.dirname, "../..");
export const bin = join(root, "bin/deeploop");

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(resolve(folder, name)), { recursive: true });
    writeFileSync(resolve(folder, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
}

/** A real repository with `files` committed, a home of its own and an environment built from nothing. */
export function sandbox(files = { "README.md": "A project\n" }, { name = "repo" } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "deeploop-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  const repo = join(dir, name);
  const env = { PATH: process.env.PATH, HOME: join(dir, "home"), DEEPLOOP_HOME: join(dir, "state") };
  writeFiles(env.HOME, { ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n" });
  mkdirSync(repo);
  const git = (...args) => execaSync("git", args, { cwd: repo, env, extendEnv: false }).stdout;
  git("init", "--quiet", "--initial-branch=main");
  if (Object.keys(files).length > 0) {
    writeFiles(repo, files);
    git("add", "--all");
    git("commit", "--quiet", "--message=Begin");
  }

  /** Runs the real executable. Never rejects. */
  const cli = (args, options = {}) =>
    execa(process.execPath, [bin, ...args], {
      cwd: repo,
      reject: false,
      extendEnv: false,
      stdin: options.input === undefined ? "ignore" : "pipe",
      ...options,
      env: { ...env, ...options.env },
    });
  /** The command's `--json` value, which is `{ error }` on failure. */
  const json = async (args, options) => {
    const { stdout, stderr } = await cli([...args, "--json"], options);
    if (!stdout) throw new Error(`deeploop ${args.join(" ")} printed nothing: ${stderr}`);
    return JSON.parse(stdout);
  };
  const write = (more) => writeFiles(repo, more);
  const read = (file) => readFileSync(resolve(repo, file), "utf8");
  return { dir, repo, env, git, cli, json, write, read };
}
