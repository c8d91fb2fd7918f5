import { existsSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shell-quote";
import { packageRoot } from "../../../base/package.ts";
import { hooksWarning } from "../../../claude/presence.ts";
import { configFolder, readSettings, type Settings } from "../../../claude/settings.ts";
import { findRepository } from "../../../git/repository.ts";
import { type Finding, isAtLeast, ok, problem, warning } from "./finding.ts";
import { versionOf } from "./machine.ts";

const TESTED_WITH = "2.1.358";

export async function checkClaude(): Promise<Finding> {
  const version = await versionOf("claude");
  if (!version) return warning("`claude` is not on PATH. Without it, use `deeploop try` or another agent.");
  if (isAtLeast(version, TESTED_WITH)) return ok(version);
  return warning(`${version} is older than ${TESTED_WITH}, whose hooks deeploop relies on. Run \`claude update\`.`);
}

function pluginFinding(settings: Settings[]): Finding {
  for (const { file, enabledPlugins = {} } of settings) {
    const [name, enabled] = Object.entries(enabledPlugins).find(([key]) => key.startsWith("deeploop@")) ?? [];
    if (enabled) return ok(`the plugin is enabled in ${file}`);
    if (name) return warning(`The plugin is disabled in ${file}. Run \`claude plugin enable ${name}\`.`);
  }
  const clone = join(configFolder(), "skills", "deeploop");
  if (existsSync(join(clone, ".claude-plugin", "plugin.json"))) return ok(`the plugin loads from ${clone}`);
  const cure = `claude plugin marketplace add ${quote([packageRoot])} && claude plugin install deeploop@deeploop`;
  return warning(`The plugin is not installed, so /deeploop and its hooks are not loaded. Run \`${cure}\`.`);
}

/** Inside Claude Code, a hook has just seen this very command, or hooks do not work. Outside, only the settings tell. */
export async function checkHooks(cwd: string, session: string | undefined): Promise<Finding> {
  if (session !== undefined && !hooksWarning(session)) return ok("they run in this session");
  const { root } = await findRepository(cwd).catch(() => ({ root: cwd }));
  const settings = readSettings(root);
  const switched = settings.find(({ disableAllHooks }) => disableAllHooks !== undefined);
  if (switched?.disableAllHooks) return problem(`Hooks are disabled. Remove "disableAllHooks" from ${switched.file}.`);
  if (settings[0]?.allowManagedHooksOnly) {
    return problem(`Hooks are disabled by "allowManagedHooksOnly" in ${settings[0].file}. Ask your administrator.`);
  }
  const plugin = pluginFinding(settings);
  if (session === undefined) return plugin;
  const cure = plugin.status === "ok" ? "Restart Claude Code, without --bare or --safe-mode." : plugin.detail;
  return problem(`No hook has run in this session. ${cure}`);
}
