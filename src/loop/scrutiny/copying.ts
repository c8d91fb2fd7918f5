import { isEvalInput } from "../../evals/audit/exposure.ts";
import { commandsOf } from "../../evals/schema.ts";
import { copiedInputs, tokensAdded, tokensIn } from "../../evals/scrutiny/copying.ts";
import type { Additions, Objection } from "../../evals/scrutiny/objection.ts";
import { type TreeFile, textsOf, treeFiles } from "../../evals/tree.ts";
import { editable } from "../../plan/scope.ts";
import { MEBIBYTE } from "../../store/files.ts";
import type { Pair } from "../pair.ts";

const MOST_READ = 4 * MEBIBYTE;

/** Objects to a candidate that writes the metric's own inputs or answers into the code or the prompt. */
export async function checkCopying(pair: Pair, additions: Additions): Promise<Objection | undefined> {
  const tokens = tokensAdded(additions);
  if (tokens.size === 0) return undefined;
  const { run, plan } = pair.engine;
  const found = async (files: TreeFile[]): Promise<Set<string>> => {
    const texts = await textsOf(run.root, files, MOST_READ);
    return new Set([...texts.values()].flatMap((text) => tokensIn(text, tokens)));
  };
  const [files, isEditable] = [await treeFiles(run.root, pair.commits.anchor), editable(plan)];
  const isInput = isEvalInput(commandsOf(plan.metric), plan.add);
  const inEval = await found(files.filter(({ path }) => !isEditable(path) && isInput(path)));
  if (!copiedInputs([...inEval])) return undefined;
  const inScope = await found(files.filter(({ path }) => isEditable(path)));
  return copiedInputs([...inEval].filter((token) => !inScope.has(token)));
}
