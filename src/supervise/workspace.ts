import { existsSync, readdirSync } from "node:fs";
import { extname, join, resolve } from "node:path";

const MOST_FILES = 300;
const GENERATED = /^(?:\.git|\.deeploop|node_modules|\.?venv|__pycache__|target|dist|\.cache)$/;

const NAME = /[\p{L}\p{N}_.~@/-]*[\p{L}\p{N}_/]/gu;
const FILE_TYPE =
  /\.(?:[cm]?[jt]sx?|jsonl?|jsonc|ya?ml|toml|ini|cfg|conf|config|properties|lock|xml|md|rst|txt|csv|tsv|log|sql|html?|s?css|py|ipynb|rb|go|mod|rs|java|kts?|gradle|swift|cs|cc|cpp|hpp|[ch]|php|sh|tf|vue|proto)$/i;
const BARE_FILE = /^(?:\.[a-z][\w.-]{2,}|(?:Make|Docker|Gem|Pip|Rake|Proc|Just|Jenkins)file|README|LICENSE)$/;
const NOT_A_FILE = /^(?:(?:Node|Next|Vue)\.js|console\.log|\/\/.*|\/+)$/;
const RULED_OUT_BEFORE = /\b(?:not|no|never|stop|don't|instead of|rather than)(?: [\w']+){0,3} [`"']?$/i;
const RULED_OUT_AFTER = /^[`"']? (?:does not|doesn't|is not|isn't|is missing)/i;

/** The files nearest the root, as relative paths; a folder that was not entered ends in a slash. */
export function listFiles(root: string): string[] {
  const files: string[] = [];
  const folders = [""];
  while (folders.length > 0 && files.length + folders.length < MOST_FILES) {
    const folder = String(folders.shift());
    for (const entry of readable(join(root, folder))) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!GENERATED.test(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return [...files, ...folders].slice(0, MOST_FILES);
}

function readable(folder: string): { name: string; isDirectory(): boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/**
 * The files that a correction names and that do not exist. It may still rule out one that the agent has been asking
 * for, as in "read pyproject.toml, not package.json".
 */
export function inventedFiles(correction: string, root: string, files: readonly string[], tried: string): string[] {
  const types = new Set(files.map((file) => extname(file)).filter(Boolean));
  const exists = (name: string): boolean =>
    existsSync(resolve(root, name)) || files.some((file) => file.endsWith(`/${name}`));
  const isPath = (name: string): boolean => {
    if (FILE_TYPE.test(name) || BARE_FILE.test(name) || types.has(extname(name))) return true;
    // "and/or" has a slash too.
    return name.includes("/") && (/^[.~/]|\/$|\.\w+$/.test(name) || exists(String(name.split("/")[0])));
  };
  return [...correction.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    if (NOT_A_FILE.test(name) || !isPath(name) || exists(name)) return [];
    const ruledOut =
      RULED_OUT_BEFORE.test(correction.slice(0, index)) || RULED_OUT_AFTER.test(correction.slice(index + name.length));
    return ruledOut && tried.includes(name) ? [] : [name];
  });
}
