import { formatList, formatValue, oneLine, plural } from "../../../base/format.ts";
import { findRepository } from "../../../git/repository.ts";
import { describeBest, describeState, describeTrail } from "../../../govern/describe.ts";
import { restore as restoreTurn } from "../../../govern/restore.ts";
import { endTask, findTask, type Selection } from "../../../govern/session.ts";
import { type GovernedTask, listGovernedTasks } from "../../../govern/tasks.ts";
import type { Handler, Invocation, Output } from "../../command.ts";

async function selected({ options, cwd, claudeSession }: Invocation<Selection>): Promise<GovernedTask> {
  return findTask((await findRepository(cwd)).root, { ...options, preferred: claudeSession });
}

function show(task: GovernedTask): Output {
  const turns = task.turns.map(({ turn, value, state, commit, verified }) => {
    const cells = [String(turn).padStart(4), (value === null ? "?" : formatValue(value)).padStart(8)];
    return [...cells, (state ?? "no reading").padEnd(15), verified ? commit.slice(0, 12) : "unchanged"].join("  ");
  });
  const saved = task.saved.map((commit) => `Saved before a restore: ${commit.slice(0, 12)}`);
  const heading = `turn  ${oneLine(task.metric, 8).padStart(8)}  ${"state".padEnd(15)}  snapshot`;
  const lines = [`${task.id}: ${oneLine(task.task, 100)}`, describeState(task), describeBest(task), "", heading];
  return { json: task, text: [...lines, ...turns, ...saved].join("\n") };
}

export const status: Handler<Selection> = { run: async (invocation) => show(await selected(invocation)) };

export const stop: Handler<Selection> = {
  run: async (invocation) => show(endTask(await selected(invocation), "Nothing more is verified.")),
};

export const list: Handler = {
  async run({ cwd }) {
    const { root } = await findRepository(cwd);
    const tasks = listGovernedTasks().filter((task) => task.repository === root);
    const lines = tasks.map((task) => {
      return [task.id, (task.code ?? task.state).padEnd(11), oneLine(task.task, 50), `(${describeTrail(task)})`].join(
        "  ",
      );
    });
    return { json: tasks, text: lines.join("\n") || "This checkout has no governed task." };
  },
};

export const restore: Handler<Selection> = {
  async run(invocation) {
    const task = await selected(invocation);
    const restored = await restoreTurn(task, invocation.args[0]);
    const { turn, commit, files, saved } = restored;
    const name = turn === null ? commit.slice(0, 12) : `turn ${turn}`;
    if (saved === null) return { json: restored, text: `The files are already those of ${name}.` };
    const text =
      `Restored ${name}, which changed ${plural(files.length, "file")}: ${formatList(files)}.\n` +
      `To undo: deeploop govern restore ${saved.slice(0, 12)} --task ${task.id}`;
    return { json: restored, text };
  },
};
