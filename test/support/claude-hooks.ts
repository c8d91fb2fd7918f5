import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { root } from "./sandbox.ts";

/** The command that hooks.json gives for a payload. */
export function hookCommand({ hook_event_name, tool_name = "" }, plugin = root) {
  const { hooks } = JSON.parse(readFileSync(join(plugin, "hooks/hooks.json"), "utf8"));
  return hooks[hook_event_name].find(({ matcher = "" }) => new RegExp(matcher).test(tool_name)).hooks[0].command;
}

/** Fires a hook as Claude Code does. Returns its JSON with `hookSpecificOutput` merged in, or undefined for silence. */
export async function fire(box, hook_event_name, fields, { env = {}, plugin = root } = {}) {
  const payload = { session_id: "one", cwd: box.repo, hook_event_name, ...fields };
  const { stdout } = await execa("/bin/sh", ["-c", hookCommand(payload, plugin)], {
    env: { ...box.env, CLAUDE_PLUGIN_ROOT: plugin, ...env },
    extendEnv: false,
    input: JSON.stringify(payload),
  });
  if (!stdout) return undefined;
  const { hookSpecificOutput, ...common } = JSON.parse(stdout);
  return { ...common, ...hookSpecificOutput };
}
