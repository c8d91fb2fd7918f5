import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { DeeploopError } from "../../../base/errors.ts";
import { createMonitor, type Monitor, type MonitorOptions, type StepReading } from "../../../convergence/index.ts";
import { MEBIBYTE, readNote, readText, writeNote } from "../../../store/files.ts";
import { recorder } from "../../../store/recordings.ts";
import type { Invocation, Output } from "../../command.ts";
import { numbersIn } from "./numbers.ts";

interface Options extends Omit<MonitorOptions, "target" | "onReading"> {
  target?: number | false;
  state?: string;
  record?: string;
  jsonl?: boolean;
}

const Memory = z.object({ version: z.literal(1), id: z.string(), values: z.array(z.number()) });
const LARGEST_STATE = 16 * MEBIBYTE;
const EXIT = { go: 0, target: 3, stop: 4 };

export async function run({ options, cwd }: Invocation<Options>): Promise<Output | undefined> {
  const file = options.state === undefined ? undefined : resolve(cwd, options.state);
  const memory = recall(file);
  const monitor = monitorFor(options);
  for (const value of memory.values) monitor.observe(value);
  const record = options.record === undefined ? undefined : recorder(options.record, memory.id);

  let last: StepReading | undefined;
  for await (const value of numbersIn(process.stdin)) {
    last = monitor.observe(value);
    if (file) {
      memory.values.push(value);
      writeNote(file, memory);
    }
    record?.(last);
    if (!options.json) process.stdout.write(`${options.jsonl ? JSON.stringify(last) : describe(last)}\n`);
    if (last.stop) break;
  }
  // Silence is what a crashed verifier prints, so it must not read as "go on".
  if (!last) throw new DeeploopError("no_value", "Expected a number on stdin, but got none.");
  const exitCode = last.code === null ? EXIT.go : last.code === "target" ? EXIT.target : EXIT.stop;
  if (options.json) return { json: last, text: "", exitCode };
  process.exitCode = exitCode;
  return undefined;
}

function monitorFor({ state, record, json, jsonl, target, ...rest }: Options & { json?: boolean }): Monitor {
  try {
    return createMonitor({ ...rest, target: target === false ? null : target });
  } catch (error) {
    const asFlag = (name: string): string => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`;
    throw new DeeploopError("usage", (error as Error).message.replace(/^\w+/, asFlag));
  }
}

/** A missing or empty file, as `mktemp` makes, begins a loop. Anything else that is not ours is left alone. */
function recall(file: string | undefined): z.infer<typeof Memory> {
  if (!file || !existsSync(file) || readText(file, LARGEST_STATE).trim() === "") {
    return { version: 1, id: randomUUID(), values: [] };
  }
  const { data } = Memory.safeParse(readNote(file));
  if (data) return data;
  throw new DeeploopError("bad_state", `${file} is not a monitor's state. Give --state a new or empty file.`);
}

function describe({ stop, state, best, reason }: StepReading): string {
  return [stop ? "stop" : "go", state, best.step, best.value, reason].join("\t");
}
