import { resolve } from "node:path";
import type { ConsentRequest } from "../../../plan/tickets.ts";
import { allowTool, disallowTool, readAllowlist } from "../../../supervise/allowlist.ts";
import type { Invocation, Output } from "../../command.ts";
import { insideClaude } from "./options.ts";

type Use = Invocation<{ add?: string; remove?: string; project?: string }>;

const projectOf = ({ cwd, options }: Use): string => resolve(cwd, options.project ?? ".");

export async function consent(use: Use): Promise<ConsentRequest | undefined> {
  const { add } = use.options;
  return add === undefined
    ? undefined
    : insideClaude(use, "breaker allowlist", `Let ${add} repeat freely in ${projectOf(use)}.`);
}

export async function run(use: Use): Promise<Output> {
  const { add, remove } = use.options;
  if (add !== undefined) allowTool({ tool: add, project: projectOf(use) });
  if (remove !== undefined) disallowTool({ tool: remove, project: projectOf(use) });
  const allowed = readAllowlist();
  const lines = allowed.map(({ tool, project }) => `${tool}  in ${project}`);
  return { json: { allowed }, text: lines.join("\n") || "The allowlist is empty: every tool is watched." };
}
