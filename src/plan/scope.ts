import { formatList } from "../base/format.ts";
import { matcher } from "../base/globs.ts";
import type { Plan } from "./schema.ts";

/** Whether the model may change a path. */
export function editable(plan: Plan): (path: string) => boolean {
  const [inScope, isProtected] = [matcher(plan.scope), matcher([...plan.protect, ...plan.add])];
  return (path) => inScope(path) && !isProtected(path);
}

/** Why a change to these paths is not allowed, or undefined. */
export function trespass(plan: Plan, paths: string[]): { code: "protected" | "scope"; reason: string } | undefined {
  const touched = paths.filter(matcher([...plan.protect, ...plan.add]));
  if (touched.length > 0) return { code: "protected", reason: `It touched protected files: ${formatList(touched)}.` };
  const inScope = matcher(plan.scope);
  const outside = paths.filter((path) => !inScope(path));
  if (outside.length === 0) return undefined;
  return { code: "scope", reason: `It left the scope (${formatList(plan.scope)}): ${formatList(outside)}.` };
}
