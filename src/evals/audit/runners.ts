import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Runners that look for tests in hidden and ignored folders. pytest, mocha, cargo and go do not. */
const RUNNERS = [
  {
    name: "vitest",
    used: /\bvitest\b/,
    settings: /^vite(st)?\.config\./,
    cure: 'add ".deeploop/**" to test.exclude in its config, or pass --exclude ".deeploop/**"',
  },
  {
    name: "jest",
    used: /\bjest\b/,
    settings: /^jest\.config\./,
    cure: 'add modulePathIgnorePatterns: ["<rootDir>/.deeploop/"] to its config',
  },
  {
    name: "node --test on Node 20",
    used: /\bnode( --\S+)* --test( --\S+)*\s*($|&&|;)/,
    settings: /^$/,
    cure: "name the folder, as in `node --test test/`",
  },
];

/** Warns when the user's own test runner, in their checkout, would also find the copies in a run's worktree. */
export function runnerWarning(root: string, packageScripts: Record<string, string>): string | undefined {
  const script = String(packageScripts.test ?? "");
  const runner = RUNNERS.find(({ used }) => used.test(script));
  if (!runner || (runner.name.startsWith("node") && !process.version.startsWith("v20."))) return undefined;
  const settings = [...readdirSync(root).filter((name) => runner.settings.test(name)), "package.json"];
  const texts = settings
    .filter((name) => existsSync(join(root, name)))
    .map((name) => readFileSync(join(root, name), "utf8"));
  if (texts.some((text) => text.includes(".deeploop"))) return undefined;
  return `In your own checkout, ${runner.name} may also find the tests under .deeploop/ while this run exists. To stop that, ${runner.cure}.`;
}
