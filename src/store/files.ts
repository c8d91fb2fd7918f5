import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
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

/**
 * Replaces a file whole or not at all. Only a `durable` write also survives a power cut. The `atomically` package
 * ignores a short write, and so on a full disk puts half a file in place.
 */
export function writeAtomically(file: string, text: string | Buffer, { durable = false, mode = 0o600 } = {}): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.tmp-${process.pid}`;
  try {
    writeFileSync(draft, text, { mode, flush: durable });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function writeNote(file: string, value: unknown): void {
  writeAtomically(file, JSON.stringify(value));
}
