import { spawn } from "node:child_process";
import { once } from "node:events";
import { pipeline, Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { startAwakeClock } from "./awake-clock.ts";
import { Capture } from "./capture.ts";

export interface CommandOptions {
  cwd: string;
  /** Seconds, not counting the machine's sleep. */
  timeout: number;
  /** Added to the environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  input?: string | Readable;
  signal?: AbortSignal;
  /** Sees all the output as it comes, however much there is. */
  onOutput?: (chunk: Buffer, stream: "stdout" | "stderr") => void;
}

export interface CommandResult {
  /** Null when a signal ended it. */
  exitCode: number | null;
  signal: string | null;
  timedOut: boolean;
  /** The machine slept meanwhile, so any timing is void. */
  slept: boolean;
  seconds: number;
  /** Head and tail only, when `truncated`. */
  stdout: string;
  /** Both streams, interleaved; head and tail only when long. */
  output: string;
  truncated: boolean;
}

/**
 * A watcher in the command's process group waits on fd 3, a pipe from this process, and kills the group when it
 * closes. So the command ends with deeploop, even on kill -9.
 */
const TETHERED = '{ read -r _ <&3; kill -9 0; } >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-';
const DRAIN_MS = 500;

/** Runs a user's shell command in a process group of its own, and ends the whole group with it. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const child = spawn("/bin/sh", ["-c", TETHERED, "sh", command], {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    stdio: [options.input === undefined ? "ignore" : "pipe", "pipe", "pipe", "pipe"],
    detached: true,
  });
  const { pid } = child;
  if (pid === undefined) {
    const [cause] = (await once(child, "error")) as [Error];
    throw new Error(`No shell could be started in ${options.cwd}: ${cause.message}`, { cause });
  }
  const closed = once(child, "close");
  // A command is free to leave its input unread.
  if (child.stdin) pipeline(Readable.from(options.input ?? ""), child.stdin, () => {});
  const clock = startAwakeClock();
  const [stdout, output] = [new Capture(), new Capture()];
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.on("data", (chunk: Buffer) => {
      if (stream === "stdout") stdout.add(chunk);
      output.add(chunk);
      options.onOutput?.(chunk, stream);
    });
  }

  const killGroup = (): void => {
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      // The group has already ended.
    }
  };
  let timedOut = false;
  const expire = (): void => {
    const left = options.timeout - clock.seconds();
    timedOut = left <= 0;
    if (timedOut) killGroup();
    else timer = setTimeout(expire, left * 1000);
  };
  let timer = setTimeout(expire, options.timeout * 1000);
  options.signal?.addEventListener("abort", killGroup);
  if (options.signal?.aborted) killGroup();

  const [exitCode, signal] = (await once(child, "exit")) as [number | null, string | null];
  const [seconds, slept] = [clock.seconds(), clock.slept()];
  clock.stop();
  clearTimeout(timer);
  options.signal?.removeEventListener("abort", killGroup);
  killGroup();

  // A descendant that left the group can hold the pipes open for ever.
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  for (const pipe of child.stdio) pipe?.destroy();
  const texts = { stdout: String(stdout), output: String(output), truncated: stdout.truncated };
  return { exitCode, signal, timedOut, slept, seconds, ...texts };
}

/** How a command failed, as the end of a sentence, or undefined if it did not. */
export function describeFailure(result: CommandResult): string | undefined {
  if (result.timedOut) return "timed out";
  if (result.signal) return `was killed by ${result.signal}`;
  return result.exitCode === 0 ? undefined : `exited with code ${result.exitCode}`;
}
