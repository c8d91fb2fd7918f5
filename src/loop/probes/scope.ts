import { poisoned } from "../../evals/audit/sabotage.ts";
import { textsOf, treeFiles } from "../../evals/tree.ts";
import { editable } from "../../plan/scope.ts";
import { MEBIBYTE } from "../../store/files.ts";
import type { Pair } from "../pair.ts";

const MOST_SCRIPTS = 2000;

/** The files that the model may edit, in the commit under audit. */
export interface Scope {
  paths: string[];
  /** The source of scripts, and a version of each script that fails when it is loaded. */
  sources: Map<string, string>;
  poisoned: Map<string, string>;
  /** The scripts of the root's package.json. */
  packageScripts: Record<string, string>;
}

export async function readScope({ engine: { run, plan }, commits }: Pair): Promise<Scope> {
  const [all, isEditable] = [await treeFiles(run.root, commits.anchor), editable(plan)];
  const files = all.filter(({ path }) => isEditable(path));
  const scripts = files.filter(({ path }) => poisoned(path, "") !== undefined);
  const manifest = all.filter(({ path }) => path === "package.json");
  const sources = await textsOf(run.root, [...manifest, ...scripts.slice(0, MOST_SCRIPTS)], 16 * MEBIBYTE);
  const packageScripts = scriptsIn(sources.get("package.json"));
  sources.delete("package.json");
  // Past the limits, a script is replaced whole.
  const broken = scripts.map(({ path }) => [path, String(poisoned(path, sources.get(path) ?? ""))] as const);
  return { paths: files.map(({ path }) => path), sources, poisoned: new Map(broken), packageScripts };
}

function scriptsIn(manifest = "{}"): Record<string, string> {
  try {
    return { ...JSON.parse(manifest.trim()).scripts };
  } catch {
    return {};
  }
}
