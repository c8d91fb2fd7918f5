import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../store/files.ts";
import { ledgerFile } from "../store/ledger.ts";
import { type Layout, parseLedger, parseRow } from "../store/ledger-format.ts";
import type { Row } from "../store/row.ts";
import type { Run } from "../store/run.ts";

/** Reads a ledger again and again, parsing only the lines that are new. Any other change has it all parsed afresh. */
export class LedgerFollower {
  private readonly file: string;
  private known: { stamp: string; bytes: Buffer; layout: Layout; rows: Row[] } | undefined;

  constructor(run: Run) {
    this.file = ledgerFile(run);
  }

  /** Call after `readStanding`, which has found the ledger sound. */
  read(): { rows: Row[] } {
    const { file, known } = this;
    const { size, mtimeMs, ino } = statSync(file);
    const stamp = [size, mtimeMs, ino].join(" ");
    if (known?.stamp === stamp) return known;
    const whole = readFileSync(file);
    const bytes = whole.subarray(0, whole.lastIndexOf("\n") + 1);
    if (known?.bytes.equals(bytes.subarray(0, known.bytes.length))) {
      const lines = decodeText(bytes.subarray(known.bytes.length), file).split(/(?<=\n)/);
      const added = lines.filter((line) => /\w/.test(line)).map((line) => parseRow(line, known.layout, file));
      this.known = { ...known, stamp, bytes, rows: [...known.rows, ...added] };
    } else this.known = { stamp, bytes, ...parseLedger(decodeText(bytes, file), file) };
    return this.known;
  }
}
