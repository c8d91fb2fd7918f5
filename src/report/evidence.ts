import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { DeeploopError, reportError } from "../base/errors.ts";
import { formatValue } from "../base/format.ts";
import { render } from "../base/render.ts";
import { patchBetween } from "../git/diff.ts";
import { type Details, readDetails } from "../store/details.ts";
import type { Row } from "../store/row.ts";
import type { Run } from "../store/run.ts";
import { shortHash } from "./account.ts";

const LONGEST_LINE = 1000;

/** Refuses a record that is a link, or lies behind one, and so could show any file of the user's. */
export function assertOwnRecord(run: Run, file: string): void {
  const expected = join(realpathSync(dirname(run.dir)), relative(dirname(run.dir), file));
  if (!existsSync(file) || realpathSync(file) === expected) return;
  throw new DeeploopError("outside_records", `${relative(run.root, file)} is a link to elsewhere, so it is not shown.`);
}

export function detailsOf(run: Run, { experiment }: Row): Details {
  assertOwnRecord(run, join(run.dir, "logs", `${experiment}.json`));
  return { files: [], samples: [], guards: [], extras: {}, ...readDetails(run, experiment) };
}

export function guardsOf({ guards }: Details): { name: string; passed: boolean; text: string }[] {
  return guards.map(({ name, passed, value, reason }) => ({
    name,
    passed,
    text: passed ? `passed${value === null ? "" : `, at ${formatValue(value)}`}` : reason || "failed",
  }));
}

/** The diff between two commits as HTML, a block for each file, cut at `mostLines`. */
export async function renderDiff(run: Run, from: string, to: string, mostLines: number): Promise<string> {
  const command = `git diff ${shortHash(from)} ${shortHash(to)}`;
  let patch: string;
  try {
    patch = await patchBetween(run.root, from, to);
  } catch (error) {
    return render("report/diff.html.hbs", { files: [], note: `No diff (${reportError(error).code}). Try`, command });
  }
  const lines = patch.split("\n", mostLines + 1);
  const cut = lines.length > mostLines || lines.some((line) => line.length > LONGEST_LINE);
  const files: { name: string; lines: { kind: string; text: string }[] }[] = [];
  let inHunk = false;
  for (const text of lines.slice(0, mostLines).map((line) => line.slice(0, LONGEST_LINE))) {
    const name = /^diff --git .* "?b\/(.*?)"?$/.exec(text)?.[1];
    inHunk = name === undefined && (inHunk || text.startsWith("@@"));
    if (name !== undefined) files.push({ name, lines: [] });
    else if (inHunk) files.at(-1)?.lines.push({ kind: KINDS[text.charAt(0)] ?? "same", text });
    else if (!/^(index|---|\+\+\+) /.test(text)) files.at(-1)?.lines.push({ kind: "hunk", text });
  }
  return render("report/diff.html.hbs", { files, note: cut && "This is cut short. For all of it:", command });
}

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
