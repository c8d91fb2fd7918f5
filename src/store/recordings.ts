import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { StepReading } from "../convergence/index.ts";
import { homeFolder, homePath } from "./home.ts";

/** Someone's own loop that chose to record its readings. */
export interface RecordedLoop {
  id: string;
  name: string;
  cwd: string;
  started_at: string;
  updated_at: string;
  readings: StepReading[];
}

export function recorder(name: string, id: string = randomUUID()): (reading: StepReading) => void {
  let warned = false;
  return (reading) => {
    try {
      const file = join(homeFolder("loops"), `${encodeURIComponent(id)}.jsonl`);
      const header = { version: 1, name, cwd: process.cwd(), started_at: new Date().toISOString() };
      const lines = existsSync(file) ? [reading] : [header, reading];
      appendFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""), { mode: 0o600 });
    } catch (error) {
      // The loop matters more than its record.
      if (!warned) process.emitWarning(`deeploop could not record "${name}": ${(error as Error).message}`);
      warned = true;
    }
  };
}

/** The loops that were last written to, newest first. */
export function listRecordedLoops(limit = 100): RecordedLoop[] {
  const folder = homePath("loops");
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => ({ name, updated: statSync(join(folder, name)).mtime }))
    .sort((a, b) => Number(b.updated) - Number(a.updated))
    .slice(0, limit)
    .flatMap(({ name, updated }) => {
      const [header, ...readings] = readFileSync(join(folder, name), "utf8").split("\n").flatMap(parseLine);
      if (header?.version !== 1) return [];
      const { cwd, started_at } = header;
      const id = name.slice(0, -".jsonl".length);
      return [{ id, name: header.name, cwd, started_at, updated_at: updated.toISOString(), readings }];
    });
}

/** A line that a kill cut short is left out. */
function parseLine(line: string): (StepReading & RecordedLoop & { version?: number })[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
