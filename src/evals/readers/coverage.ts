import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import parseLcov from "@friedemannsommer/lcov-parser/sync";
import type { Coverage, FileCoverage } from "../types.ts";
import { Unreadable } from "../unreadable.ts";
import { plain } from "./lines.ts";
import { children, descend, type Element, parseXml } from "./xml.ts";

/** What a report says of one file. A file can be reported more than once. */
interface Section {
  path: string;
  /** Folders that `path` may be relative to. */
  sources: string[];
  lines: { line: number; hit: number }[];
  branches: { line: number; id: string; hit: number }[];
}

/** Reads lcov or Cobertura. Files are named from `root`, so one outside the checkout begins with "../". */
export function readCoverage(texts: string[], name: string, root: string): Coverage {
  const sections = texts
    .map(plain)
    .flatMap((text) => (/^\s*</.test(text) ? readCobertura(text, name) : readLcov(text, name)));
  const files = new Map<string, Section[]>();
  for (const section of sections) {
    const path = locate(section, name, root);
    if (section.lines.some(({ line, hit }) => Number.isNaN(line + hit))) {
      throw new Unreadable("bad_report", `wrote ${name}, in which a line of ${path} has no number or no count`);
    }
    if (!files.get(path)?.push(section)) files.set(path, [section]);
  }
  return Object.fromEntries([...files].map(([path, parts]) => [path, merge(parts)]));
}

function readLcov(written: string, name: string): Section[] {
  const text = written
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join("\n");
  if (!text.trimEnd().endsWith("\nend_of_record")) {
    throw new Unreadable("bad_report", `wrote ${name}, which is cut short, or neither lcov nor Cobertura`);
  }
  return parseLcov({ from: `${text}\n` }).map(({ path, lines, branches }) => ({
    path,
    sources: [],
    lines: lines.details,
    branches: branches.details.map(({ line, block, branch, hit }) => ({ line, id: `${block},${branch}`, hit })),
  }));
}

function readCobertura(text: string, name: string): Section[] {
  const [top] = children(parseXml(text, name), "coverage");
  if (!top || !("packages" in top)) {
    throw new Unreadable("bad_report", `wrote ${name}, which is XML but not Cobertura: it has no <coverage><packages>`);
  }
  const sources = descend(top, "sources", "source").map((source) => source["#text"] ?? "");
  return descend(top, "packages", "package", "classes", "class").map((file) => {
    const lines = descend(file, "lines", "line");
    return {
      path: file.$?.filename ?? "",
      sources,
      lines: lines.map(({ $ }) => ({ line: Number($?.number), hit: Number($?.hits) })),
      branches: lines.flatMap(branchesOf),
    };
  });
}

/** Cobertura gives only a count: `condition-coverage="50% (1/2)"`. */
function branchesOf({ $ }: Element): Section["branches"] {
  const [, taken, total] = /\((\d+)\/(\d{1,4})\)/.exec($?.["condition-coverage"] ?? "") ?? [];
  return Array.from({ length: Number(total ?? 0) }, (_, index) => ({
    line: Number($?.number),
    id: String(index),
    hit: index < Number(taken) ? 1 : 0,
  }));
}

/** In a workspace, a report names files from its own package's folder, which is somewhere above the report. */
function locate({ path, sources }: Section, report: string, root: string): string {
  const above: string[] = [];
  for (let folder = dirname(report); folder !== "."; folder = dirname(folder)) above.push(folder);
  const places = [...sources, ...above, "."].map((folder) => resolve(root, folder, path));
  return relative(root, places.find((place) => existsSync(place)) ?? resolve(root, path));
}

function merge(parts: Section[]): FileCoverage {
  const lines = parts.flatMap((part) => part.lines);
  const covered = new Set(lines.filter(({ hit }) => hit > 0).map(({ line }) => line));
  const missed = new Set(lines.map(({ line }) => line).filter((line) => !covered.has(line)));
  const branches = new Map<string, { line: number; hit: number }>();
  for (const branch of parts.flatMap((part) => part.branches)) {
    const key = `${branch.line},${branch.id}`;
    if (!branches.get(key)?.hit) branches.set(key, branch);
  }
  const taken = [...branches.values()].filter(({ hit }) => hit > 0).map(({ line }) => line);
  const ascending = (numbers: Iterable<number>): number[] => [...numbers].sort((a, b) => a - b);
  return { covered: ascending(covered), missed: ascending(missed), taken: ascending(taken), branches: branches.size };
}
