import { DeeploopError } from "../base/errors.ts";
import { disarmSession, readArmed } from "../store/sessions.ts";
import { type GovernedTask, listGovernedTasks, readTask, saveTask } from "./tasks.ts";

/** The running task that a session has armed. */
export function taskOfSession(session: string): GovernedTask | undefined {
  const id = readArmed<{ id?: unknown } | null>(session, "govern")?.id;
  const task = typeof id === "string" ? readTask(id) : undefined;
  return task?.session_id === session && task.state === "running" ? task : undefined;
}

export interface Selection {
  task?: string;
  session?: string;
  /** The session that asks, whose own task comes before any other. */
  preferred?: string;
}

/** The newest task of a checkout that fits. */
export function findTask(repository: string, { task: id, session, preferred }: Selection): GovernedTask {
  const tasks = listGovernedTasks()
    .filter((task) => task.repository === repository)
    .filter((task) => (id ?? task.id) === task.id && (session ?? task.session_id) === task.session_id);
  const task = tasks.find(({ session_id }) => session_id === preferred) ?? tasks[0];
  if (task) return task;
  const cure = (id ?? session) === undefined ? "Begin one with `deeploop govern start`" : "See `deeploop govern list`";
  throw new DeeploopError("no_task", `Found no such governed task in ${repository}. ${cure}.`);
}

/** Ends a task at the user's word. One that has finished stays as it is. */
export function endTask(task: GovernedTask, reason: string): GovernedTask {
  if (task.state === "finished") return task;
  const ended: GovernedTask = { ...task, state: "finished", code: "user", reason };
  if (taskOfSession(task.session_id)?.id === task.id) disarmSession(task.session_id, "govern");
  saveTask(ended);
  return ended;
}
