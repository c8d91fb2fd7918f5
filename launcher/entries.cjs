/** @type {Record<string, string>} Short names for the programs. The launcher also takes the path of any source file. */
const ENTRIES = {
  cli: "src/cli/main.ts",
  runner: "src/cli/runner.ts",
  "stop-hook": "hooks/stop-hook.ts",
  "tool-hook": "hooks/tool-hook.ts",
  "wake-hook": "hooks/wake-hook.ts",
  "session-hook": "hooks/session-hook.ts",
};

/** Loaded from node_modules as they are: they hold native code, or read files beside their own. */
const INSTALLED = ["@ast-grep/*", "bullmq", "ioredis", "hono", "@hono/node-server", "esbuild"];

/** Large and seldom needed. Each gets a bundle of its own on first use, and costs other commands nothing. */
const LIBRARIES =
  /^(ai|@ai-sdk\/[^/]+|@clack\/prompts|@observablehq\/plot|linkedom|yaml|fast-xml-parser|json-p3|simple-git|markdown-it|uqr)$/;

/** Each use runs a small part of these, and even reading the rest would cost too much. */
const SPLIT = ["tool-hook", "cli"];

module.exports = { ENTRIES, INSTALLED, LIBRARIES, SPLIT };
