import { homedir } from "node:os";
import { join } from "node:path";
import { readNote } from "../store/files.ts";

const MANAGED = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

export interface Settings {
  file: string;
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
  enabledPlugins?: Record<string, boolean>;
  permissions?: { allow?: string[] };
}

export const configFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");

/** Claude Code's settings files for a project, the one that wins first. */
export function readSettings(project: string): Settings[] {
  return [
    join(MANAGED, "managed-settings.json"),
    join(project, ".claude", "settings.local.json"),
    join(project, ".claude", "settings.json"),
    join(configFolder(), "settings.json"),
  ].map((file) => ({ ...readNote<object>(file), file }));
}
