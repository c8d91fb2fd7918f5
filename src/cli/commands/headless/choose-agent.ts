import { resolve } from "node:path";
import type { Agent } from "../../../agents/agent.ts";
import { commandAgent } from "../../../agents/command.ts";
import { patchAgent, readPatches } from "../../../agents/patches.ts";
import { duration } from "../../../base/duration.ts";
import { DeeploopError } from "../../../base/errors.ts";
import type { Run } from "../../../store/run.ts";
import type { Invocation } from "../../command.ts";

export interface AgentOptions {
  agentCommand?: string;
  patches?: string;
  model?: string;
  agentTimeout: string;
}

/** An agent that thinks, or one that needs the run, to know which patches it has had. */
export async function chooseAgent({ cwd, options }: Invocation<AgentOptions>): Promise<Agent | ((run: Run) => Agent)> {
  const { patches: folder, agentCommand, model } = options;
  const timeout = duration.safeParse(Number(options.agentTimeout) || options.agentTimeout);
  if (!timeout.success) throw new DeeploopError("usage", `--agent-timeout: ${timeout.error.issues[0]?.message}`);
  if (folder !== undefined) {
    const patches = readPatches(resolve(cwd, folder));
    return (run) => patchAgent(run, patches);
  }
  if (agentCommand?.trim() === "") throw new DeeploopError("usage", "--agent-command is empty.");
  if (agentCommand !== undefined) return commandAgent(agentCommand, timeout.data);
  return (await import("../../../agents/claude/agent.ts")).claudeAgent({ model, timeout: timeout.data });
}
