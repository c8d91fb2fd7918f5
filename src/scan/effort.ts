import { createContext, Script } from "node:vm";

/** Ordinary files take milliseconds. */
const MOST_SECONDS = 5;

const context = createContext({ work: undefined });
const script = new Script("work()");

/** Runs `work` on one file, or says why it was given up. `vm` is Node's one way to end synchronous code on time. */
export function giveUpReason(work: () => void): string | undefined {
  context.work = work;
  try {
    script.runInContext(context, { timeout: MOST_SECONDS * 1000 });
    return undefined;
  } catch (error) {
    if (error instanceof RangeError) return "nested too deeply to follow";
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return `too intricate to follow within the limit of ${MOST_SECONDS} seconds`;
  }
}
