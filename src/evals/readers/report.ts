import { readdirSync, type Stats, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { DeeploopError } from "../../base/errors.ts";
import { MEBIBYTE, readText } from "../../store/files.ts";
import type { EvalContext } from "../types.ts";
import { Unreadable } from "../unreadable.ts";

const LARGEST = 64 * MEBIBYTE;
/** 1990, in seconds: a time that every file system can hold, and that no new file has. */
const LONG_AGO = 631_152_000;

/**
 * A file, or a folder of XML files, that a command is about to write. One that is already there may be the user's, so
 * it is backdated rather than deleted: comparing times alone would fail within one tick of the file system's clock.
 */
export class Report {
  readonly name: string;
  private readonly path: string;
  private readonly earlier = new Map<string, Stats>();
  private fresh: string[] = [];

  constructor(name: string, { cwd, env }: Pick<EvalContext, "cwd" | "env">) {
    this.name = name;
    const temporary = /^\$(?:TMPDIR|\{TMPDIR\})\/(.*)/.exec(name)?.[1];
    this.path = temporary === undefined ? resolve(cwd, name) : join(env.TMPDIR ?? tmpdir(), temporary);
    for (const file of this.files()) {
      this.earlier.set(file, statSync(file));
      utimesSync(file, LONG_AGO, LONG_AGO);
    }
  }

  /** Notes which files the command wrote, and gives the others their own times back. */
  settle(): void {
    this.fresh = this.files().filter((file) => {
      const before = this.earlier.get(file);
      if (!before || statSync(file).mtimeMs !== LONG_AGO * 1000) return true;
      utimesSync(file, before.atime, before.mtime);
      return false;
    });
  }

  /** The text of each file that the command wrote. */
  read(): string[] {
    const { fresh } = this;
    if (fresh.length === 0 && this.files().length > 0) {
      throw new Unreadable("stale_report", `did not write ${this.name}: the one there is from an earlier run`);
    }
    if (fresh.length === 0) throw new Unreadable("bad_report", `did not write ${this.name}`);
    try {
      return fresh.map((file) => readText(file, LARGEST));
    } catch (error) {
      if (!(error instanceof DeeploopError)) throw error;
      throw new Unreadable("bad_report", `wrote a report that cannot be read: ${error.message.replace(/\.$/, "")}`);
    }
  }

  private files(): string[] {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats ? [this.path] : [];
    const names = readdirSync(this.path).filter((name) => /\.xml$/i.test(name));
    return names.sort().map((name) => join(this.path, name));
  }
}
