import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { writeFileSync } from "atomically";
import { DeeploopError } from "../base/errors.ts";

export const MEBIBYTE = 1024 * 1024;

/** A UTF-8 file's text, less any BOM. */
export function readText(file: string, limit: number = MEBIBYTE): string {
  return decodeText(readBytes(file, limit), file);
}

/** Refuses a missing file, a folder, and a file past `limit` bytes. */
export function readBytes(file: string, limit: number): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new DeeploopError("no_file", `${file} ${stats ? "is not a file" : "does not exist"}.`);
  if (stats.size > limit) {
    throw new DeeploopError("too_large", `${file} has ${stats.size} bytes; the limit is ${limit / MEBIBYTE} MiB.`);
  }
  return readFileSync(file);
}

export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new DeeploopError("not_utf8", `${file} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}

/** A file that deeploop wrote for itself and can do without: undefined when it is missing or damaged. */
export function readNote<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as T;
  } catch {
    return undefined;
  }
}

/** Replaces a file whole or not at all. Only a `durable` write also survives a power cut. */
export function writeAtomically(file: string, text: string | Buffer, { durable = false, mode = 0o600 } = {}): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { fsync: durable, fsyncWait: durable, mode, chown: false, timeout: 0 });
}

export function writeNote(file: string, value: unknown): void {
  writeAtomically(file, JSON.stringify(value));
}
