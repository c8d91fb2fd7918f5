import { reportError } from "../../../base/errors.ts";
import type { Invocation, Output } from "../../command.ts";
import { checkClaude, checkHooks } from "./claude-code.ts";
import { type Finding, problem } from "./finding.ts";
import { checkGit, checkHome, checkNode, checkRepository } from "./machine.ts";

async function examine([name, check]: [string, () => Finding | Promise<Finding>]): Promise<Finding & { name: string }> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    return { name, ...problem(reportError(error).message) };
  }
}

export async function run({ cwd, claudeSession }: Invocation): Promise<Output> {
  const checks = await Promise.all(
    Object.entries({
      node: checkNode,
      git: checkGit,
      home: checkHome,
      repository: () => checkRepository(cwd),
      claude: checkClaude,
      hooks: () => checkHooks(cwd, claudeSession),
    }).map(examine),
  );
  const ok = checks.every(({ status }) => status !== "problem");
  const text = checks.map(({ name, status, detail }) => `${status.padEnd(8)} ${name.padEnd(11)} ${detail}`).join("\n");
  return { json: { ok, checks }, text, exitCode: ok ? 0 : 1 };
}
