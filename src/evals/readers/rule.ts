import type { NapiConfig } from "@ast-grep/napi";
import { formatList, oneLine } from "../../base/format.ts";
import { grammarOf, parseSource } from "../../syntax/languages.ts";
import { Unreadable } from "../unreadable.ts";

/** Counts the matches of an ast-grep pattern or rule object, in the files whose language deeploop can parse. */
export async function countRule(
  rule: string | Record<string, unknown>,
  paths: string[],
  textOf: (path: string) => string,
): Promise<number> {
  const config = typeof rule === "string" ? { rule: { pattern: rule } } : "rule" in rule ? rule : { rule };
  if (paths.length > 0 && !paths.some(grammarOf)) {
    const reason = `has a rule, which reads JavaScript, TypeScript, Python and shell, but found ${formatList(paths, 3)}`;
    throw new Unreadable("bad_eval", reason);
  }
  let count = 0;
  for (const path of paths) {
    const grammar = grammarOf(path);
    if (!grammar) continue;
    const root = await parseSource(grammar, textOf(path));
    try {
      count += root.findAll(config as unknown as NapiConfig).length;
    } catch (error) {
      const cause = oneLine((error as Error).message, 200);
      throw new Unreadable("bad_eval", `has a rule that does not fit ${path}. Mend it, or narrow "paths": ${cause}`);
    }
  }
  return count;
}
