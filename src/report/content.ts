import { formatList, oneLine, plural } from "../base/format.ts";
import { commandsOf } from "../evals/schema.ts";
import type { Status } from "../store/row.ts";
import { type Account, shortHash } from "./account.ts";
import type { Contribution } from "./course.ts";
import { detailsOf, guardsOf } from "./evidence.ts";
import { checksOf, headlineOf } from "./outcome.ts";
import { spendingOf } from "./spending.ts";
import { keepOf, verdictOf } from "./verdict.ts";

const FAILURES_SHOWN = 15;
const FAILURES: [Status, string][] = [
  ["rejected", "Rejected by a check"],
  ["crash", "Crashed"],
  ["inconclusive", "Inconclusive, and worth another look"],
  ["revert", "Reverted"],
  ["discard", "No better"],
];

/** What both forms of the report say, as plain text. It is for sharing, so it holds no log. `listed` are the keeps to name. */
export function contentOf(account: Account, contributions: Contribution[], listed = contributions) {
  const { run, plan, state, digest, rows } = account;
  const failures = FAILURES.flatMap(([status, label]) => {
    const all = rows.filter((row) => row.status === status);
    const shown = all.slice(-FAILURES_SHOWN).map(verdictOf);
    return all.length > 0 ? [{ label, count: all.length, shown, earlier: all.length - shown.length }] : [];
  });
  const keeps = listed.map((contribution) => {
    const details = detailsOf(run, contribution.row);
    const files = details.files.map(({ path, added, removed }) => `${path} (+${added} -${removed})`);
    const guards = guardsOf(details).map(({ name, text }) => `${name} ${text}`);
    const evidence = [plural(contribution.row.samples ?? 0, "measurement"), ...guards].join("; ");
    return { ...keepOf(contribution), evidence, files: formatList(files, 8) };
  });
  return {
    tag: run.tag,
    goal: oneLine(plan.goal, 300),
    state: state.state,
    reason: state.reason ?? "The run is still under way.",
    date: digest.last.time.slice(0, 10),
    metric: `${plan.metric.name}, ${plan.metric.direction} is better`,
    headline: headlineOf(account, contributions.length),
    checks: checksOf(account, contributions.length),
    spending: spendingOf(account),
    keeps,
    failures,
    repeatable: state.state === "finished",
    recipe: recipeOf(account),
  };
}

/** Shell commands that measure both commits with no deeploop. Empty where no command gives the metric. */
function recipeOf({ run, plan, state }: Account): string {
  const measure = commandsOf(plan.metric);
  if (measure.length === 0) return "";
  const { metric } = plan;
  const report = metric.mode === "tests" ? (metric.coverage ?? metric.junit) : metric.mode === "command" && metric.file;
  return [
    `git worktree add --detach ../${run.tag}-base ${shortHash(state.final?.base ?? state.base)}`,
    `git worktree add --detach ../${run.tag}-final ${shortHash(state.anchor)}`,
    "# Then in each of the two, taking turns:",
    'export DEEPLOOP_SEED=1 TMPDIR="$(mktemp -d)"',
    plan.setup,
    plan.build,
    ...measure,
    report && `# The figure is read from ${report}`,
  ]
    .filter(Boolean)
    .join("\n");
}
