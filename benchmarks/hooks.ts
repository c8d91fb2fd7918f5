// What the hooks cost, run through hooks.json, against a bare Node start. The cases take turns.
// npx tsx benchmarks/hooks.ts [--rounds N]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { packageRoot } from "../src/base/package.ts";
import { runAt } from "../src/store/run.ts";
import { updateState } from "../src/store/standing.ts";

const WARM_UP = 6;
const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "50" } } }).values.rounds);
const folder = realpathSync(mkdtempSync(join(tmpdir(), "deeploop-bench-")));
const [root, transcript_path] = [join(folder, "repo"), join(folder, "transcript.jsonl")];
process.env.DEEPLOOP_HOME = join(folder, "home");
const env = { PATH: process.env.PATH, DEEPLOOP_HOME: process.env.DEEPLOOP_HOME, CLAUDE_PLUGIN_ROOT: packageRoot };
const { hooks } = JSON.parse(readFileSync(join(packageRoot, "hooks/hooks.json"), "utf8"));

mkdirSync(join(root, "src"), { recursive: true });
for (let n = 0; n < 50; n++) writeFileSync(join(root, "src", `${n}.txt`), `${n + 1}\n`);
const metric = { name: "n", direction: "lower", command: "cat src/9.txt" };
writeFileSync(join(folder, "plan.json"), JSON.stringify({ goal: "less", scope: ["src/**"], metric }));
const begin = `git init -q && git add -A && git -c user.name=b -c user.email=b@localhost commit -qm Begin &&
  "$CLAUDE_PLUGIN_ROOT/bin/deeploop" start --plan ../plan.json --tag bench --session armed --yes`;
execFileSync("sh", ["-c", begin], { cwd: root, env });
const run = runAt({ root, gitDir: join(root, ".git") }, "bench");
const message = (n: number) => ({ id: `m${n}`, usage: { output_tokens: 9 }, content: "x".repeat(1000) });
writeFileSync(
  transcript_path,
  Array.from({ length: 50_000 }, (_, n) => `${JSON.stringify({ message: message(n) })}\n`).join(""),
);

function time(file: string, args: string[], session_id = "", fields = {}): number {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(file, args, {
    env: { ...env, CLAUDE_CODE_SESSION_ID: session_id, CLAUDE_PID: String(process.pid) },
    input: JSON.stringify({ session_id, transcript_path, cwd: root, ...fields }),
    encoding: "utf8",
  });
  if (status !== 0 || stdout.includes("systemMessage")) throw new Error(`${args} failed: ${stdout}${stderr}`);
  return performance.now() - began;
}

function hook(session: string, hook_event_name: string, fields: Record<string, unknown> = {}): number {
  const fits = ({ matcher = "" }) => new RegExp(matcher).test(String(fields.tool_name));
  return time("sh", ["-c", hooks[hook_event_name].find(fits).hooks[0].command], session, {
    hook_event_name,
    ...fields,
  });
}

const shell = { tool_name: "Bash", tool_input: { command: "ls src" } };
const edit = { tool_name: "Edit", tool_input: { file_path: join(run.worktree, "src/1.txt") } };
let step = 0;
const fresh = () => ({ tool_name: "Read", tool_input: { file_path: `${++step}` }, tool_response: crypto.randomUUID() });
const cases = Object.entries({
  "node -e 0": () => time(process.execPath, ["-e", "0"]),
  "An empty shell": () => time("sh", ["-c", ":"]),
  "Nothing armed: Stop": () => hook("other", "Stop"),
  "Nothing armed: PreToolUse, Bash": () => hook("other", "PreToolUse", shell),
  "In a run: PreToolUse, Bash": () => hook("armed", "PreToolUse", shell),
  "In a run: PreToolUse, Edit": () => hook("armed", "PreToolUse", edit),
  "In a run: PostToolBatch": () => hook("armed", "PostToolBatch", { tool_calls: [fresh()] }),
  "In a run: Stop, no edit, 50 MB transcript": () => hook("armed", "Stop"),
});
const timings = Array.from({ length: WARM_UP + rounds }, () => {
  updateState(run, () => ({ idle_turns: 0 }));
  return cases.map(([, measure]) => measure());
}).slice(WARM_UP);
rmSync(folder, { recursive: true });

console.log(`A synthetic repository of 50 files. Medians of ${rounds} rounds, with quartiles.`);
for (const [index, [name]] of cases.entries()) {
  const ratios = timings.map((round) => round[index] / round[0]).sort((a, b) => a - b);
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => ratios[Math.floor(rounds * share)].toFixed(3));
  console.log(`${name.padEnd(44)}${middle} Node starts (${low} to ${high})`);
}
