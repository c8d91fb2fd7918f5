// What an armed tool hook costs, run as Claude Code runs it, against a bare Node start. The commands take turns.
// npx tsx benchmarks/breaker-hook.ts [--rounds N]
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { packageRoot } from "../src/base/package.ts";
import { breakerAfterTools } from "../src/claude/breaker-hook.ts";
import { armSession } from "../src/store/sessions.ts";

const WARM_UP = 6;
const rounds = Number(parseArgs({ options: { rounds: { type: "string", default: "100" } } }).values.rounds);
const home = mkdtempSync(join(tmpdir(), "deeploop-bench-"));
process.env.DEEPLOOP_HOME = home;
const env = { PATH: process.env.PATH, DEEPLOOP_HOME: home, CLAUDE_PLUGIN_ROOT: packageRoot };
const { hooks } = JSON.parse(readFileSync(join(packageRoot, "hooks/hooks.json"), "utf8"));

function readOf(step: number) {
  const lines = Array.from({ length: 100 }, (_, line) => `${line}\tconst value${step}_${line} = compute(${line});`);
  return { tool_name: "Read", tool_input: { file_path: `/project/m${step}.ts` }, tool_response: lines.join("\n") };
}

async function sessionAt(steps: number): Promise<string> {
  const session_id = `step-${steps}`;
  armSession(session_id, "breaker", { version: 1, mode: "auto", project: home });
  for (let done = 0; done < steps; done += 10) {
    const tool_calls = Array.from({ length: 10 }, (_, index) => readOf(done + index));
    await breakerAfterTools({ hook_event_name: "PostToolBatch", session_id, cwd: home, tool_calls });
  }
  return session_id;
}

function time(command: string, payload: { session_id?: string }): number {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync("sh", ["-c", command], {
    env: { ...env, CLAUDE_CODE_SESSION_ID: payload.session_id },
    input: JSON.stringify(payload),
    encoding: "utf8",
  });
  if (status !== 0 || stdout) throw new Error(`${command} did not pass quietly: ${stdout}${stderr}`);
  return performance.now() - began;
}

const [early, late] = [await sessionAt(10), await sessionAt(10_000)];
cpSync(join(home, "breakers"), join(home, "saved"), { recursive: true });
const call = readOf(-1);
const hook = (event: string, session_id: string) => (): number => {
  const payload = event === "PreToolUse" ? { ...call, tool_response: undefined } : { tool_calls: [call] };
  return time(hooks[event][0].hooks[0].command, { hook_event_name: event, session_id, cwd: home, ...payload });
};
const cases = Object.entries({
  "node -e 0": () => time("exec node -e 0", {}),
  "PreToolUse, step 10,000": hook("PreToolUse", late),
  "PostToolBatch, step 10": hook("PostToolBatch", early),
  "PostToolBatch, step 10,000": hook("PostToolBatch", late),
});
const timings = Array.from({ length: WARM_UP + rounds }, () => {
  cpSync(join(home, "saved"), join(home, "breakers"), { recursive: true });
  return cases.map(([, run]) => run());
}).slice(WARM_UP);
rmSync(home, { recursive: true });

console.log(`Synthetic reads of 100 lines. Medians of ${rounds} rounds, with quartiles.`);
for (const [index, [name]] of cases.entries()) {
  const quantile = (values: number[], share: number) => values.toSorted((a, b) => a - b)[Math.floor(rounds * share)];
  const ratios = timings.map((round) => round[index] / round[0]);
  const [low, middle, high] = [0.25, 0.5, 0.75].map((share) => quantile(ratios, share).toFixed(2));
  const ms = quantile(
    timings.map((round) => round[index]),
    0.5,
  );
  console.log(`${name.padEnd(28)}${ms.toFixed(0).padStart(4)} ms  ${middle} Node starts (${low} to ${high})`);
}
