import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execaSync } from "execa";
import { onTestFinished } from "vitest";
import { claudeSetup, scriptedModel } from "./claude.ts";
import { root, writeFiles } from "./sandbox.ts";

export const hasTmux = !execaSync("tmux", ["-V"], { reject: false }).failed;

/** Claude Code's interactive UI, in a tmux server of the test's own. */
export async function openTerminal(box, script, args) {
  const { binary, env } = await claudeSetup(box, await scriptedModel(script));
  writeFiles(env.CLAUDE_CONFIG_DIR, {
    ".claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY.slice(-20)] },
      projects: { [box.repo]: { hasTrustDialogAccepted: true } },
    },
  });
  const socket = join(box.dir, crypto.randomUUID().slice(0, 8));
  const options = { cwd: box.repo, env: { ...env, LANG: "C.UTF-8" }, extendEnv: false, reject: false };
  const tmux = (...words) => execaSync("tmux", ["-S", socket, ...words], options).stdout;
  tmux("new-session", "-d", "-x", "140", "-y", "200", binary, "--plugin-dir", root, ...args);
  const screen = () => tmux("capture-pane", "-p", "-J");
  async function until(pattern) {
    for (const deadline = Date.now() + 120_000; !pattern.test(screen()); await sleep(150)) {
      if (Date.now() > deadline) throw new Error(`${pattern} never showed:\n${screen().trimEnd()}`);
    }
    return screen();
  }
  const close = () => void tmux("kill-server");
  onTestFinished(close);
  return {
    until,
    close,
    /** The UI ignores a key that comes as a prompt opens, or on the heels of typed text. */
    press: (key) => sleep(1000).then(() => tmux("send-keys", key)),
    async type(text) {
      await until(/❯/);
      tmux("send-keys", "-l", text);
      await this.press("Enter");
    },
  };
}
