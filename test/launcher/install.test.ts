import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { DRAFT, project, propose } from "../claude/project.ts";
import { bash, claudeSetup, runClaude, scriptedModel, write } from "../support/claude.ts";
import { copyPackage } from "../support/package-copy.ts";
import { root, writeFiles } from "../support/sandbox.ts";

/** A user with a project, a git repository of deeploop, and this machine's way to the npm registry. */
async function newUser() {
  const box = project({ metric: { target: 500 } });
  const network = Object.entries(process.env).filter(([name]) => /^(\w+_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name));
  Object.assign(box.env, Object.fromEntries(network), { npm_config_prefer_offline: "true" });
  for (const key of ["userconfig", "cache", "registry"]) {
    box.env[`npm_config_${key}`] = (await execa("npm", ["config", "get", key])).stdout;
  }
  const run = (cwd, ...[file, ...args]) => execa(file, args, { cwd, env: box.env, extendEnv: false, stdin: "ignore" });
  const source = copyPackage(join(box.dir, "source"));
  await run(source, "sh", "-c", "git init -q && git add -A && git commit -qm Release");
  const claude = async (...args) => {
    const { binary, env } = await claudeSetup(box, await scriptedModel([]));
    return execa(binary, args, { cwd: box.dir, env, extendEnv: false, stdin: "ignore" });
  };
  return { box, run, source, claude };
}

async function expectMainJob(box) {
  const script = function* () {
    yield write(join(box.repo, DRAFT), JSON.stringify(box.plan));
    yield bash(`deeploop start --plan ${DRAFT} --tag cost`);
    yield* propose(box.costFile(), 400);
    yield bash("deeploop merge");
  };
  const claude = await runClaude(box, "/deeploop lower the cost", script, { plugins: [], mode: "default" });
  expect(claude.prompts).toHaveLength(2);
  expect(box.read("src/cost")).toBe("400\n");
}

const CONSUMER = `import { createMonitor } from "deeploop/monitor";
import { recorder } from "deeploop/record";
import * as breaker from "deeploop/breaker";
const monitor = createMonitor({ target: 1 });
monitor.observe(3);
console.log(monitor.observe(1).code, typeof recorder, Object.keys(breaker).length > 1);
`;

describe.skipIf(!process.env.CI)("each way to install, which downloads every dependency (set CI=true)", () => {
  const timeout = 600_000;

  test("npm pack and install: the plugin, and the libraries in JavaScript and TypeScript", { timeout }, async () => {
    const { box, run, source, claude } = await newUser();
    const app = join(box.dir, "app");
    writeFiles(app, {
      "package.json": { type: "module" },
      "use.js": CONSUMER,
      "use.ts": `${CONSUMER}// @ts-expect-error: the types are real\nmonitor.observe("3");\n`,
      "tsconfig.json": { compilerOptions: { strict: true, module: "nodenext", noEmit: true }, files: ["use.ts"] },
    });
    const tarball = (await run(source, "npm", "pack", "--silent")).stdout;
    await run(app, "npm", "install", "--no-audit", join(source, tarball));
    expect((await run(app, "node", "use.js")).stdout).toBe("target function true");
    await run(app, join(root, "node_modules/.bin/tsc"));
    await claude("plugin", "marketplace", "add", join(app, "node_modules/deeploop"));
    await claude("plugin", "install", "deeploop@deeploop");
    await expectMainJob(box);
  });

  test("npm install -g from a git URL", { timeout }, async () => {
    const { box, run, source, claude } = await newUser();
    const prefix = join(box.dir, "global");
    await run(box.dir, "npm", "install", "--no-audit", "-g", "--prefix", prefix, `git+${pathToFileURL(source)}`);
    box.env.PATH = `${prefix}/bin:${box.env.PATH}`;
    expect((await run(box.repo, "deeploop", "list", "--json")).stdout).toBe("[]");
    await claude("plugin", "marketplace", "add", join(prefix, "lib/node_modules/deeploop"));
    await claude("plugin", "install", "deeploop@deeploop");
    await expectMainJob(box);
  });

  test("claude plugin install, as a copy from a marketplace", { timeout }, async () => {
    const { box, source, claude } = await newUser();
    await claude("plugin", "validate", source);
    const plugins = [{ name: "deeploop", source: { source: "url", url: `${pathToFileURL(source)}/.git` } }];
    writeFiles(box.dir, {
      "market/.claude-plugin/marketplace.json": { name: "local", owner: { name: "Test" }, plugins },
    });
    await claude("plugin", "marketplace", "add", join(box.dir, "market"));
    await claude("plugin", "install", "deeploop@local");
    await expectMainJob(box);
  });

  test("a clone among the skills installs once, though two commands begin at once", { timeout }, async () => {
    const { box, run, source } = await newUser();
    const clone = join(box.env.HOME, ".claude/skills/deeploop");
    await run(box.dir, "git", "clone", source, clone);
    const both = await Promise.all([1, 2].map(() => run(box.repo, join(clone, "bin/deeploop"), "list", "--json")));
    expect(both.map(({ stdout }) => stdout)).toEqual(["[]", "[]"]);
    expect(both.filter(({ stderr }) => stderr.includes("installing"))).toHaveLength(1);
    await expectMainJob(box);
    expect((await run(clone, "git", "status", "--porcelain")).stdout).toBe("");
  });
});
