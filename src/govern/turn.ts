import { randomBytes } from "node:crypto";
import { DeeploopError } from "../base/errors.ts";
import { denial } from "../plan/approval.ts";
import { armSession, disarmSession } from "../store/sessions.ts";
import { type Measured, withTurn } from "./decide.ts";
import { type Goal, loadGoal } from "./goal.ts";
import { endTask, taskOfSession } from "./session.ts";
import { keep, look, type Sight } from "./snapshots.ts";
import { type GovernedTask, readTask, saveTask } from "./tasks.ts";
import { verify } from "./verify.ts";

export interface TurnResult {
  task: GovernedTask;
  nearStall: boolean;
  /** The end of what the verifier printed, if it ran. */
  output: string;
}

/** Verifies the checkout as it is, as turn 0, and arms the session. It takes the place of the session's earlier task. */
export async function startTask(goal: Goal, session: string): Promise<TurnResult> {
  requireApproval(goal);
  const { name: metric, direction } = goal.verifier;
  const task: GovernedTask = {
    version: 1,
    id: randomBytes(4).toString("hex"),
    task: goal.task,
    repository: goal.subject.repository,
    session_id: session,
    ...{ goal_file: goal.file, goal_hash: goal.subject.hash, metric, direction },
    ...{ target: goal.target, max_turns: goal.maxTurns, state: "running", code: null, reason: "" },
    ...{ started_at: new Date().toISOString(), turns: [], best: null, fingerprint: "", saved: [] },
  };
  const result = await verifyTurn(task, goal, await look(task));
  const earlier = taskOfSession(session);
  if (earlier) endTask(earlier, "Another task took its place.");
  saveTask(result.task);
  armSession(session, "govern", { version: 1, id: task.id });
  return result;
}

/**
 * Records the turn that Claude has just ended. Undefined when it is no turn of the task's: the task was stopped
 * meanwhile, or the user and Claude are only talking. `driven` says that a hook, not the user, began the turn.
 */
export async function takeTurn(task: GovernedTask, driven: boolean): Promise<TurnResult | undefined> {
  const goal = loadGoal(task.goal_file, task.repository);
  if (goal.subject.hash !== task.goal_hash) {
    const cure = "Undo the edit, or run `deeploop govern start` with it to approve it and begin again.";
    throw new DeeploopError("not_approved", `${goal.file} has changed since it was approved. ${cure}`);
  }
  requireApproval(goal);
  const sight = await look(task);
  const last = task.turns.at(-1);
  let result: TurnResult;
  if (!last || sight.fingerprint !== task.fingerprint) result = await verifyTurn(task, goal, sight);
  else if (!driven && (!last.verified || last.state === null)) return undefined;
  else {
    const figure =
      last.value === null ? { value: null, cause: "gave no number, and nothing has changed" } : { value: last.value };
    result = {
      ...withTurn(task, goal, { at: new Date().toISOString(), commit: last.commit, verified: false, ...figure }),
      output: "",
    };
  }

  const stored = readTask(task.id);
  if (stored?.state !== "running") return undefined;
  saveTask({ ...result.task, saved: stored.saved });
  if (result.task.state === "finished") disarmSession(task.session_id, "govern");
  return result;
}

function requireApproval({ file, subject }: Goal): void {
  const cause = denial(subject);
  if (cause) throw new DeeploopError("not_approved", `${file} may not run: ${cause}.`);
}

async function verifyTurn(task: GovernedTask, goal: Goal, { tree }: Sight): Promise<TurnResult> {
  const commit = await keep(task, tree, `turn-${task.turns.length}`);
  const mostTests = task.most_tests ?? 0;
  const base = task.turns[0]?.commit ?? commit;
  const { output, tests, ...figure } = await verify(goal, { commit, base }, mostTests);
  // What the verifier itself writes, such as a report, is no edit of the next turn's.
  const { fingerprint } = await look(task);
  const measured: Measured = { at: new Date().toISOString(), commit, verified: true, ...figure };
  return { ...withTurn({ ...task, fingerprint, most_tests: Math.max(mostTests, tests) }, goal, measured), output };
}
