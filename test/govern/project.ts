import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";

export const GOAL = ".loopgain-goal.json";

/** Like a test runner: counts failures when there are some, and prints no count when it passes or crashes. */
const VERIFIER = `echo ran >> "$HOME/runs"
failing=$(cat failing)
case $failing in
  0) echo "12 passed" ;;
  crash) echo "ImportError: no such module" >&2; exit 2 ;;
  *) echo "$failing failed, 3 passed"; exit 1 ;;
esac
`;

/** A repository in which the file `failing` holds the number of failing tests. */
export function project(failing, goal = {}) {
  const box = sandbox({
    "verify.sh": VERIFIER,
    failing: `${failing}\n`,
    [GOAL]: { verify_command: "sh verify.sh", error_pattern: "(\\d+) failed", target_error: 0, max_turns: 30, ...goal },
  });
  const log = join(box.env.HOME, "runs");
  const runs = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0);
  return { ...box, runs };
}
