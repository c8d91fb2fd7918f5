import { resolve } from "node:path";
import { formatList, oneLine, plural } from "../../../base/format.ts";
import { describeExcerpt } from "../../../supervise/describe.ts";
import { inspect } from "../../../supervise/inspect.ts";
import type { Invocation, Output } from "../../command.ts";
import { type BudgetFlags, budgetOf } from "./options.ts";

const SHOWN_LOOPS = 20;

export async function run({ args, options, cwd }: Invocation<BudgetFlags>): Promise<Output> {
  const inspection = await inspect(resolve(cwd, String(args[0])), budgetOf(options));
  const { steps, alarms } = inspection;
  const loops = alarms.filter(({ streak, pattern }) => streak === 1 || pattern === "budget").slice(0, SHOWN_LOOPS);
  const parts = loops.map(({ step, pattern, message, steps, excerpt }) => {
    const evidence = `  steps ${formatList(steps.map(String), 12)}\n  ${describeExcerpt(excerpt)}`;
    return `Step ${step} (${pattern}): ${oneLine(message, 300)}\n${evidence}`;
  });
  const more =
    alarms.length > loops.length ? ` Shown: the start of ${plural(loops.length, "loop")}. --json has them all.` : "";
  const total = `${plural(alarms.length, "alarm")} in ${plural(steps, "step")}.${more}`;
  return { json: inspection, text: [...parts, total].join("\n\n") };
}
