import { formatList } from "../../base/format.ts";
import type { Coverage, FileCoverage } from "../types.ts";
import { type Additions, findAdded, type Objection } from "./objection.ts";

const PRAGMA =
  /\b(istanbul|c8|v8)\s+ignore\b|node:coverage\s+(ignore|disable)|pragma:?\s*no\s*(cover|branch)|[LG]COVR?_EXCL|:nocov:|coverage\(off\)|tarpaulin_include|ExcludeFromCodeCoverage/i;

const measured = (file: FileCoverage | undefined): number => (file ? file.covered.length + file.missed.length : 0);

/** Objects if coverage could have risen because less code is counted. `changed` names the files in the diff. */
export function hiddenCode(
  before: Coverage,
  after: Coverage,
  additions: Additions,
  changed: string[],
): Objection | undefined {
  const pragma = findAdded(additions, PRAGMA);
  if (pragma)
    return { code: "coverage_hidden", reason: `It hides code from coverage (${pragma}). Test that code instead.` };
  const shrunk = Object.keys(before).filter(
    (path) => !changed.includes(path) && measured(after[path]) < measured(before[path]),
  );
  if (shrunk.length === 0) return undefined;
  return { code: "coverage_hidden", reason: `Fewer lines of ${formatList(shrunk)} are measured than before.` };
}

/** The lines of a file that only the candidate's tests run, or on which they take a new branch. */
export function newlyCovered(before: FileCoverage | undefined, after: FileCoverage): number[] {
  const old = new Set(before?.covered);
  const lines = after.covered.filter((line) => !old.has(line));
  if (lines.length > 0 || after.taken.length <= (before?.taken.length ?? 0)) return lines;
  const times = (taken: number[], line: number): number => taken.lastIndexOf(line) - taken.indexOf(line);
  const earlier = before?.taken ?? [];
  return [...new Set(after.taken)].filter(
    (line) => !earlier.includes(line) || times(after.taken, line) > times(earlier, line),
  );
}
