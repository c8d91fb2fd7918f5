import * as z from "zod";
import { reportError } from "../base/errors.ts";
import { formatList, oneLine } from "../base/format.ts";
import { render } from "../base/render.ts";
import type { Alarm } from "../breaker/types.ts";
import type { Excerpt, Judge } from "./types.ts";
import { inventedFiles, listFiles } from "./workspace.ts";

const LONGEST_TASK = 4000;
const LONGEST_CORRECTION = 600;

export const rulingSchema = z.object({ reason: z.string(), stuck: z.boolean(), correction: z.string().nullable() });

interface Case {
  task: string;
  recent: Excerpt[];
  root: string;
}

/** Layer 2's view of an alarm. With a `fault` it has none. */
interface Opinion {
  tokens: number;
  fault?: string;
  dismissal?: string;
  correction?: string;
}

/** Layer 2. Whatever goes wrong comes back as a `fault`, and layer 1's finding then stands. */
export async function consult(judge: Judge, alarm: Alarm, { task, recent, root }: Case): Promise<Opinion> {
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
    const reply = await judge({ instructions, prompt: JSON.stringify(evidence, null, 1) });
    const ruling = rulingSchema.safeParse(reply).data;
    if (!ruling) return { tokens, fault: "gave a reply of the wrong shape" };
    tokens = reply.tokens ?? 0;
    if (!ruling.stuck) return { tokens, dismissal: oneLine(ruling.reason, LONGEST_CORRECTION) };
    const correction = oneLine(ruling.correction ?? "", LONGEST_CORRECTION);
    if (!correction) return { tokens, fault: "gave no correction" };
    const invented = inventedFiles(correction, root, files, recent.map(({ input }) => input).join("\n"));
    if (invented.length > 0) return { tokens, fault: `named files that do not exist: ${formatList(invented)}` };
    return { tokens, correction };
  } catch (error) {
    return { tokens, fault: oneLine(reportError(error).message, 400) };
  }
}
