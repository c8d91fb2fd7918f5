import { join } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { poll } from "../../src/store/lock.ts";
import { claudeBinary } from "./claude-install.ts";
import { scriptedModel } from "./claude-model.ts";
import { root } from "./sandbox.ts";

export * from "./claude-model.ts";

let binary = null;

/** The executable, and an environment built from nothing in which it can reach only `model`. */
export async function claudeSetup(box, model) {
  binary ??= claudeBinary();
  const env = {
    ...box.env,
    TMPDIR: box.dir,
    CLAUDE_CONFIG_DIR: join(box.env.HOME, ".claude"),
    ANTHROPIC_API_KEY: "sk-ant-made-up-for-the-scripted-model",
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
  return { binary: await binary, env };
}

/**
 * Opens the real Claude Code in a sandbox's repository, with this plugin loaded, against a scripted model.
 * `answer` plays the user at each permission prompt: true allows, false denies, an object allows with that input.
 */
export async function openClaude(box, script, options = {}) {
  const { mode = "acceptEdits", plugins = [root], args = [], cwd = box.repo, answer = () => true } = options;
  const model = await scriptedModel(script, options);
  const { binary, env } = await claudeSetup(box, model);
  const flags = "-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";
  const child = execa(
    binary,
    [...flags.split(" "), "--permission-mode", mode, ...plugins.flatMap((plugin) => ["--plugin-dir", plugin]), ...args],
    { cwd, env: { ...env, ...options.env }, extendEnv: false, reject: false, detached: true },
  );
  const post = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const events = [];
  const prompts = [];
  let ended = null;
  child.then((outcome) => {
    ended = outcome;
  });

  createInterface({ input: child.stdout }).on("line", async (line) => {
    const event = JSON.parse(line);
    events.push(event);
    if (event.type !== "control_request") return;
    const { tool_name, input, decision_reason } = event.request;
    const prompt = { tool: tool_name, input, reason: decision_reason };
    prompts.push(prompt);
    const choice = await answer(prompt);
    const response = choice
      ? { behavior: "allow", updatedInput: choice === true ? input : choice }
      : { behavior: "deny", message: "The user said no." };
    post({ type: "control_response", response: { subtype: "success", request_id: event.request_id, response } });
  });

  const results = () => events.filter((event) => event.type === "result");
  const claude = {
    /** What the model was sent, and each permission prompt that the user met. */
    requests: model.requests,
    prompts,
    events,
    get sessionId() {
      return events.findLast((event) => event.session_id)?.session_id;
    },
    /** What hooks showed to the user alone. */
    get notices() {
      return events.filter((event) => event.subtype === "informational").map((event) => event.content);
    },
    /** Types a message, and does not wait. */
    type: (content) => post({ type: "user", message: { role: "user", content } }),
    /** The `result` event that ends the next turn. */
    async turn() {
      const before = results().length;
      const result = await poll(() => results()[before] ?? (ended ? null : undefined));
      if (!result) throw new Error(`Claude Code ended mid-turn: ${ended.stderr}`);
      return result;
    },
    send(content) {
      claude.type(content);
      return claude.turn();
    },
    /** As Esc does. */
    interrupt: () =>
      post({ type: "control_request", request_id: crypto.randomUUID(), request: { subtype: "interrupt" } }),
    async close() {
      child.stdin.end();
      await child;
    },
    async kill() {
      if (!ended) process.kill(-child.pid, "SIGKILL");
      await child;
    },
  };
  onTestFinished(claude.kill);
  return claude;
}

/** One prompt, to the end of its turn. To go on with a session, pass `args: ["--resume", sessionId]`. */
export async function runClaude(box, prompt, script, options) {
  const claude = await openClaude(box, script, options);
  claude.result = await claude.send(prompt);
  await claude.close();
  return claude;
}
