// What a governed turn costs beyond its verifier, against a bare Node start: npx tsx benchmarks/govern.ts
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../src/base/package.ts";
import { estimate } from "./convergence/estimate.ts";

const ROUNDS = 15;
const scratch = mkdtempSync(join(tmpdir(), "deeploop-bench-"));
const env = { PATH: process.env.PATH, DEEPLOOP_HOME: join(scratch, "home"), CLAUDE_PLUGIN_ROOT: packageRoot };
const stopHook = JSON.parse(readFileSync(join(packageRoot, "hooks/hooks.json"), "utf8")).hooks.Stop[0].hooks[0].command;

function measure(files: number): Record<string, string> {
  const cwd = join(scratch, String(files));
  const time = (command: string, input = "", expected = /^/): number => {
    const began = performance.now();
    const output = execFileSync("sh", ["-c", command], { cwd, env, input, encoding: "utf8" });
    if (!expected.test(output)) throw new Error(`Expected ${expected}, but got: ${output}`);
    return performance.now() - began;
  };
  for (let file = 0; file < files; file++) {
    mkdirSync(join(cwd, `src/${file % 200}`), { recursive: true });
    writeFileSync(join(cwd, `src/${file % 200}/${file}.js`), `export const value = ${file};\n`);
  }
  writeFileSync(join(cwd, "goal.json"), JSON.stringify({ verify_command: "cat error", max_turns: 1000 }));
  writeFileSync(join(cwd, "error"), "100");
  // Git rereads files that are as new as its index, which a real project's are not.
  time(
    "git init -q && sleep 1 && git add -A && git -c user.name=b -c user.email=b@example.com -c gc.auto=0 commit -qm a",
  );
  time('"$CLAUDE_PLUGIN_ROOT/bin/deeploop" govern start --goal goal.json --session bench --yes');

  const stop = JSON.stringify({ hook_event_name: "Stop", session_id: "bench", cwd, stop_hook_active: true });
  const rounds = Array.from({ length: ROUNDS + 1 }, (_, round) => {
    writeFileSync(join(cwd, "error"), String(99 - round));
    const node = time("exec node -e 0");
    return [time(stopHook, stop, /the best so far/) / node, time(stopHook, stop, /changed no file/) / node];
  }).slice(1);
  const column = (index: number) => rounds.map((round) => round[index]);
  return { "a turn with an edit": estimate(column(0), 1), "a turn with none": estimate(column(1), 1) };
}

console.log(`Synthetic repositories. Node starts for each Stop hook, over ${ROUNDS} rounds; 95% intervals`);
console.table({ "50 files": measure(50), "20,000 files": measure(20_000) });
rmSync(scratch, { recursive: true });
