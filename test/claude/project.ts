import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { poll } from "../../src/store/lock.ts";
import { bash, read, write } from "../support/claude-model.ts";
import { root, sandbox } from "../support/sandbox.ts";

/** The cost is the number in a file, so that a test decides each verdict. */
const PLAN = {
  goal: "lower the cost",
  scope: ["src/**"],
  protect: ["bench.sh"],
  metric: { name: "cost", direction: "lower", command: "sh bench.sh" },
};

/** With a gate's path after the cost, it says that it has begun, and waits for that file. */
const BENCH = `read -r cost gate < src/cost
if [ -n "$gate" ]; then : > "$gate.begun"; while [ ! -e "$gate" ] && [ -e "$gate.begun" ]; do sleep 0.05; done; fi
echo "METRIC cost=$cost"
`;

export const DRAFT = ".deeploop/drafts/cost/plan.json";

export function project({ metric = {}, plan = {}, files = {}, name = "repo" } = {}) {
  const box = sandbox({ "src/cost": "1000\n", "bench.sh": BENCH, ...files }, { name });
  const fullPlan = { ...PLAN, ...plan, metric: { ...PLAN.metric, ...metric } };
  const worktree = (tag = "cost") => join(box.repo, ".deeploop", tag, "worktree");
  const gate = join(box.dir, "gate");
  return {
    ...box,
    plan: fullPlan,
    worktree,
    gate: {
      path: gate,
      reached: () => poll(() => existsSync(`${gate}.begun`) || undefined),
      open: () => box.write({ [gate]: "" }),
    },
    costFile: (tag) => join(worktree(tag), "src/cost"),
    status: (tag = "cost") => box.json(["status", "--tag", tag]),
    rows: (tag = "cost") =>
      parse(readFileSync(join(worktree(tag), "../results.tsv")), { delimiter: "\t", quote: false, columns: true }),
    /** Starts a run from the terminal, for a test that is not about starting. */
    async start(session, tag = "cost") {
      box.write({ [DRAFT]: fullPlan });
      const started = await box.json(["start", "--plan", DRAFT, "--tag", tag, "--session", session, "--yes"]);
      if (started.error) throw new Error(started.error.message);
    },
  };
}

export function* begin(box) {
  yield read(join(root, "references/protocol.md"));
  yield write(join(box.repo, DRAFT), JSON.stringify(box.plan));
  yield bash(`deeploop check --plan ${DRAFT}`);
  return yield bash(`deeploop start --plan ${DRAFT} --tag cost`);
}

/** One experiment, by the Stop hook alone. Returns the request that brings its verdict. */
export function* propose(file, text) {
  yield read(file);
  yield write(file, `${text}\n`);
  return yield `Make it ${text}`;
}
