import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { scan } from "../../src/scan/scan.ts";
import { bin, root, sandbox, writeFiles } from "../support/sandbox.ts";
import { rules } from "./support.ts";

const examples = join(root, "examples/loops");
const hasPython = !(await execa("python3", ["--version"], { reject: false })).failed;

/** Drafts with these numbers of filler words, each named by its place. */
const draftsWith = (counts) => counts.map((count, index) => `draft ${index}${" very".repeat(count)}`);
const STALL = draftsWith([5, 3, 1, 2, 2, 2, 2, 2, 2, 2, 2]);
const SUCCESS = draftsWith([4, 2, 0]);
const SLOW = draftsWith([20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9]);

async function withScript(drafts, run) {
  let calls = 0;
  const result = await run(async () => drafts[calls++]);
  return { result, calls };
}

const PYTHON = `
import importlib, json, sys
drafts = json.loads(sys.argv[2])
left = iter(drafts)
result = importlib.import_module(sys.argv[1]).announce(lambda prompt: next(left), "a release")
print(json.dumps({"result": result, "calls": len(drafts) - len(list(left))}))
`;

const withDeeploop = (box, ...more) => ({ ...box.env, PATH: [...more, dirname(bin), box.env.PATH].join(":") });

/** The first draft is already in the repository, and the scripted agent writes each of the others. */
async function runShell(version, drafts) {
  const check = "#!/bin/sh\ngrep -q crash notes.txt && exit 2\n! grep -o very notes.txt\n";
  const box = sandbox({ "notes.txt": drafts[0], "check.sh": check });
  const tools = join(box.dir, "tools");
  writeFiles(tools, {
    ...Object.fromEntries(drafts.map((draft, index) => [index, draft])),
    calls: "1",
    claude: `#!/bin/sh\nn=$(cat ${tools}/calls)\ncp ${tools}/$n notes.txt\ntouch made-$n\necho $((n + 1)) >${tools}/calls\n`,
  });
  for (const script of [join(tools, "claude"), join(box.repo, "check.sh")]) chmodSync(script, 0o755);
  const options = { cwd: box.repo, env: withDeeploop(box, tools), extendEnv: false, reject: false };
  const { exitCode, stderr } = await execa(join(examples, `shell/${version}.sh`), options);
  return {
    result: box.read("notes.txt"),
    calls: Number(readFileSync(join(tools, "calls"), "utf8")),
    box,
    exitCode,
    stderr,
  };
}

const RUNNERS = {
  typescript: async (version, drafts) => {
    const { announce } = await import(join(examples, `typescript/${version}.ts`));
    return withScript(drafts, (llm) => announce(llm, "a release"));
  },
  langgraph: async (version, drafts) => {
    const { buildGraph } = await import(join(examples, `langgraph/${version}.js`));
    return withScript(drafts, async (llm) => (await buildGraph(llm).invoke({ topic: "a release" })).draft);
  },
  python: async (version, drafts) => {
    const options = { cwd: join(examples, "python"), env: withDeeploop(sandbox({})), extendEnv: false };
    return JSON.parse((await execa("python3", ["-B", "-c", PYTHON, version, JSON.stringify(drafts)], options)).stdout);
  },
  shell: runShell,
};

describe.for(Object.keys(RUNNERS))("the %s example", (name) => {
  const run = RUNNERS[name];
  const cap = name === "shell" ? 11 : 10;
  const example = (title, body) =>
    test(title, ({ skip }) => {
      skip(name === "python" && !hasPython && !process.env.CI, "python3 is not installed");
      return body();
    });

  example("on a stall, used to run to the cap and return the last attempt", async () => {
    expect(await run("before", STALL)).toMatchObject({ result: STALL[cap - 1], calls: cap });
  });
  example("on a stall, now stops early and returns the best attempt", async () => {
    expect(await run("after", STALL)).toMatchObject({ result: STALL[2], calls: 7 });
  });
  example("still stops on success", async () => {
    expect(await run("after", SUCCESS)).toMatchObject({ result: SUCCESS[2], calls: 3 });
  });
  example("keeps the old cap as a backstop", async () => {
    expect(await run("after", SLOW)).toMatchObject({ result: SLOW[cap - 1], calls: cap });
  });
});

test("the shell example survives a crashed check, leaves the index alone and can bring back the last attempt", async () => {
  const { box, result, exitCode, stderr } = await runShell("after", ["very very", "very", "crash"]);
  expect({ result, exitCode }).toEqual({ result: "very", exitCode: 1 });
  expect(["made-1", "made-2"].map((file) => existsSync(join(box.repo, file)))).toEqual([true, false]);
  expect(box.git("diff", "--cached", "--name-only")).toBe("");
  box.git("restore", /--source=\w+/.exec(stderr)[0], ".");
  expect(box.read("notes.txt")).toBe("crash");
});

test("the scan finds every example, and tells those that have a monitor from those that have none", async () => {
  const { loops } = await scan(examples, rules);
  expect(loops.map(({ path, stop, cap }) => [path, stop.includes("monitor"), cap?.value])).toEqual(
    ["langgraph/%.js", "python/%.py", "shell/%.sh", "typescript/%.ts"].flatMap((path) => [
      [path.replace("%", "after"), true, 10],
      [path.replace("%", "before"), false, 10],
    ]),
  );
});
