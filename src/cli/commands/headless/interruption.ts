import { setMaxListeners } from "node:events";

/** Runs `work` with a signal that fires on Ctrl-C or a request to end. A second one ends the process as usual. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const interrupt = (): void => controller.abort();
  // Node undoes nohup's ignoring of the signal, but nohup also takes the output off the terminal.
  const attached = process.stdout.isTTY || process.stderr.isTTY;
  const hangUp = (): void => void (attached && interrupt());
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt).on("SIGHUP", hangUp);
  // A closed terminal or pipe fails each write, which must not cut the work short.
  process.stderr.on("error", () => {});
  try {
    return await work(controller.signal);
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt).off("SIGHUP", hangUp);
  }
}
