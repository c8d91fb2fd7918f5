import { statSync } from "node:fs";
import { dirname } from "node:path";
import pLimit from "p-limit";
import { DeeploopError } from "../base/errors.ts";
import { parseSource } from "../syntax/languages.ts";
import { giveUpReason } from "./effort.ts";
import { type FoundFile, readSources } from "./files.ts";
import { findFrameworkLoops } from "./frameworks.ts";
import { LoopFinder } from "./loops.ts";
import { Project } from "./project.ts";
import type { Rules } from "./rules.ts";
import { findSyntaxError, suspectsAmong } from "./syntax-error.ts";
import type { AgentLoop, ScanReport } from "./types.ts";

/** Enough to keep the parser's threads busy while this one follows data flow. */
const PARSES_AT_ONCE = 32;

/** Even the search for candidates can be slow in a longer file, so there it is left to run under the time limit. */
const LONGEST_UNTIMED = 100_000;

/** A loop in a test drives a stand-in for the model, and needs no stop rule. */
const TEST_FILE = /\.(test|spec)\.\w+$|(^|\/)(__tests__\/|tests?\/(.*\/)?test_[^/]*$)/;

/** Finds the agent loops in the folder or file at the absolute path `target`. */
export async function scan(target: string, rules: Rules): Promise<ScanReport> {
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) throw new DeeploopError("not_found", `${target} does not exist. Give a folder or a source file to scan.`);
  const root = stats.isDirectory() ? target : dirname(target);
  const { files, skipped } = readSources(target, root);
  if (!stats.isDirectory() && files.length + skipped.length === 0) {
    throw new DeeploopError("unsupported", `${target} is not TypeScript, JavaScript, Python or shell.`);
  }
  const project = new Project(files, rules);
  const finder = new LoopFinder(project);
  const loops: AgentLoop[] = [];

  const looping = rules.frameworks.filter(({ graph, loop }) => graph ?? loop);
  const mayLoop = (file: FoundFile): boolean =>
    !TEST_FILE.test(file.path) &&
    (file.text.length > LONGEST_UNTIMED ||
      finder.hasCandidates(file) ||
      looping.some(({ mentions }) => mentions.test(file.text)));
  const promising = new Set(files.filter((file) => project.nearModels.has(file) && mayLoop(file)));
  const scanFile = async (file: FoundFile): Promise<void> => {
    const tree = await parseSource(file.grammar, file.text);
    const error = await findSyntaxError(file, tree);
    if (error) skipped.push({ path: file.path, reason: `does not parse, at line ${error}` });
    else if (promising.has(file)) {
      const reason = giveUpReason(() => {
        const module = project.module(file, tree);
        loops.push(...finder.find(module), ...findFrameworkLoops(module, project));
      });
      if (reason) skipped.push({ path: file.path, reason });
    }
  };
  const limit = pLimit(PARSES_AT_ONCE);
  const scanAll = (some: FoundFile[]): Promise<unknown> => Promise.all(some.map((file) => limit(scanFile, file)));
  const others = files.filter((file) => !promising.has(file));
  await Promise.all([suspectsAmong(others, root).then((suspects) => scanAll(suspects)), scanAll([...promising])]);
  const byPath = (a: { path: string }, b: { path: string }) => Number(a.path > b.path) - Number(a.path < b.path);
  loops.sort((a, b) => byPath(a, b) || a.line - b.line);
  return { version: 1, root, files: files.length, loops, skipped: skipped.sort(byPath) };
}
