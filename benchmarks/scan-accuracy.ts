// Scores the scanner on labelled places in public code, beside a search for keywords.
// npx tsx benchmarks/scan-accuracy.ts --checkouts DIR [--data DIR] [--cases FILE]...
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { loadRules } from "../src/scan/rules.ts";
import { scan } from "../src/scan/scan.ts";

interface Case {
  repo: string;
  commit: string;
  path: string;
  line: number;
  kind: string;
  is_agent_loop: boolean;
}

interface Outcome extends Case {
  scanner: boolean;
  keywords: boolean;
}

const { values } = parseArgs({
  options: { checkouts: { type: "string" }, data: { type: "string" }, cases: { type: "string", multiple: true } },
});
if (!values.checkouts) {
  console.error(
    "Give --checkouts DIR, holding a clone at OWNER/NAME, or a commit's files at OWNER/NAME/COMMIT, for each case.",
  );
  process.exit(2);
}
const checkouts = resolve(values.checkouts);
const own = ["development", "held-out"].map((name) => join(import.meta.dirname, "scan", `${name}.jsonl`));
const given = [...(values.data ? [join(values.data, "scan-cases.jsonl")] : []), ...(values.cases ?? [])];
const rules = loadRules();

/** The baseline: words for a model and for a check within 40 lines. */
function hasKeywords(text: string, line: number): boolean {
  const near = text
    .split("\n")
    .slice(Math.max(0, line - 10), line + 30)
    .join("\n");
  return (
    /llm|model|agent|prompt|completion|claude|generat/i.test(near) &&
    /valid|verif|test|eval|check|critiq|review|reflect|feedback/i.test(near)
  );
}

/** Scans the whole commit, or gives nothing if it is not there. */
async function judge(cases: Case[]): Promise<Outcome[]> {
  const [{ repo, commit }] = cases as [Case];
  const scratch = mkdtempSync(join(tmpdir(), "deeploop-scan-"));
  try {
    const plain = join(checkouts, repo, commit);
    const folder = existsSync(plain) ? plain : scratch;
    if (folder === scratch) {
      const archive = execa("git", ["-C", join(checkouts, repo), "archive", commit], { reject: false, buffer: false });
      await archive.pipe("tar", ["-x", "-C", scratch], { reject: false });
      if ((await archive).failed) return [];
    }
    const { loops } = await scan(folder, rules);
    return cases.map((one) => ({
      ...one,
      scanner: loops.some(({ path, line }) => path === one.path && line === one.line),
      keywords: hasKeywords(readFileSync(join(folder, one.path), "utf8"), one.line),
    }));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** A share with Wilson's 95% interval. */
function share(outcomes: Outcome[], by: "scanner" | "keywords"): string {
  const [hits, n, z] = [outcomes.filter((outcome) => outcome[by]).length, outcomes.length, 1.96];
  const centre = (hits + z ** 2 / 2) / (n + z ** 2);
  const half = (z * Math.sqrt((hits * (n - hits)) / n + z ** 2 / 4)) / (n + z ** 2);
  const percent = (fraction: number) => `${Math.abs(Math.round(fraction * 100))}%`;
  return `${hits} of ${n}, ${percent(hits / n)} (${percent(centre - half)} to ${percent(centre + half)})`;
}

for (const file of given.length > 0 ? given : own) {
  const cases: Case[] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const outcomes: Outcome[] = [];
  for (const key of new Set(cases.map(({ repo, commit }) => `${repo}@${commit}`))) {
    const judged = await judge(cases.filter(({ repo, commit }) => `${repo}@${commit}` === key));
    if (judged.length === 0) console.log(`Not in ${checkouts}, so not scored: ${key}`);
    outcomes.push(...judged);
  }
  console.log(`\n${file}: ${outcomes.length} of ${cases.length} model-labelled places`);
  if (outcomes.length === 0) continue;
  const [loops, lookAlikes] = [true, false].map((is) => outcomes.filter((one) => one.is_agent_loop === is)) as [
    Outcome[],
    Outcome[],
  ];
  const row = (by: "scanner" | "keywords") => ({
    "loops found": share(loops, by),
    "look-alikes reported": share(lookAlikes, by),
  });
  console.table({ "deeploop scan": row("scanner"), keywords: row("keywords") });
  for (const { repo, path, line, kind, scanner } of outcomes.filter((one) => one.scanner !== one.is_agent_loop)) {
    console.log(`${scanner ? "Reported" : "Missed"}: ${repo} ${path}:${line} (${kind})`);
  }
}
