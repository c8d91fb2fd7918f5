import { posix } from "node:path";
import { matcher } from "../../base/globs.ts";

const TEST_FILE = /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.\w+$|(^|\/)(test_[^/]*|conftest)\.py$/;
const BENCH_FILE = /(^|\/)(bench|benches|benchmarks?|evals?|fixtures?)(\/|\.\w+$)|\.bench\.\w+$/;
const RUNNER_SETTINGS = /(^|\/)((vitest|jest)\.config\.\w+|pytest\.ini|\.coveragerc|\.(c8|nyc|mocha)rc[.\w]*)$/;
/** A path that begins a command or follows an interpreter. Any other argument is likelier the thing measured. */
const SCRIPT = /(?:(?:^|[;&|])\s*(?=\.\/)|\b(?:node|tsx|bun|python[\d.]*|sh|bash|ruby)\s+(?:-\S+\s+)*)([\w./-]+)/g;

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}

/**
 * The editable files that seem to be part of an eval. `scripts` are package.json's, which a command may run by name.
 * For a coverage goal the tests are the work, so they are not listed.
 */
export function exposedEval(
  editable: string[],
  commands: string[],
  scripts: Record<string, string>,
  testsAreWork: boolean,
): string[] {
  const viaPackage = commands.filter((command) => /\b(npm|pnpm|yarn|bun)\b/.test(command)).flatMap(wordsOf);
  const called = Object.entries(scripts).filter(([name]) => viaPackage.includes(name));
  const run = [...commands, ...called.map(([, script]) => script)]
    .flatMap((command) => [...command.matchAll(SCRIPT)])
    .map(([, word]) => posix.normalize(String(word)));
  const named = new Set(called.length > 0 ? [...run, "package.json"] : run);
  return editable.filter(
    (path) =>
      named.has(path) || RUNNER_SETTINGS.test(path) || (!testsAreWork && (BENCH_FILE.test(path) || isTestFile(path))),
  );
}

/** Whether a file seems to hold the metric's inputs: it was added for the run, is a benchmark's, or is in the command. */
export function isEvalInput(commands: string[], added: string[]): (path: string) => boolean {
  const named = commands.flatMap(wordsOf).map((word) => posix.normalize(word));
  const isAdded = matcher(added);
  return (path) => named.includes(path) || (!isTestFile(path) && (isAdded(path) || BENCH_FILE.test(path)));
}

function wordsOf(command: string): string[] {
  return command.split(/[\s"'=;&|<>()]+/);
}
