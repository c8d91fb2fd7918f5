import * as z from "zod";
import { reportError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { render } from "../base/render.ts";
import type { Alarm } from "../breaker/types.ts";
import type { Judge } from "../judge/types.ts";
import type { Opinion } from "./respond.ts";
import type { Excerpt } from "./types.ts";
import { inventedFiles, listFiles } from "./workspace.ts";

const LONGEST_TASK = 4000;
const LONGEST_CORRECTION = 600;

const schema = z.object({ reason: z.string(), stuck: z.boolean(), correction: z.string().nullable() });

export interface Case {
  alarm: Alarm;
  task: string;
  recent: Excerpt[];
  /** The folder that the agent works in. */
  root: string;
}

/** Layer 2. Whatever goes wrong comes back as a `fault`, and layer 1's finding then stands. */
export async function consult(judge: Judge, { alarm, task, recent, root }: Case): Promise<Opinion> {
  const files = listFiles(root);
  const evidence = {
    task: task.slice(0, LONGEST_TASK),
    finding: alarm.message,
    suspect_steps: alarm.steps,
    steps: recent,
    files,
  };
  let tokens = 0;
  try {
    const instructions = render("breaker/judge.md.hbs", {});
    const answer = await judge.ask({ instructions, prompt: JSON.stringify(evidence, null, 1), schema });
    tokens = answer.usage.inputTokens + answer.usage.outputTokens;
    if (!answer.ok) return { tokens, fault: answer.reason };
    if (!answer.value.stuck) return { tokens, dismissal: oneLine(answer.value.reason, LONGEST_CORRECTION) };
    const correction = oneLine(answer.value.correction ?? "", LONGEST_CORRECTION);
    if (!correction) return { tokens, fault: "gave no correction" };
    const invented = inventedFiles(correction, root, files, recent.map(({ input }) => input).join("\n"));
    if (invented.length > 0) return { tokens, fault: `named files that do not exist: ${formatList(invented)}` };
    return { tokens, correction };
  } catch (error) {
    return { tokens, fault: `failed: ${oneLine(reportError(error).message, 200)}` };
  }
}
