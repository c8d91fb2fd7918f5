import { DeeploopError } from "../base/errors.ts";
import { readText } from "../store/files.ts";
import { parseLedger } from "../store/ledger-format.ts";
import { readForeign } from "./foreign.ts";
import type { Hints, History } from "./history.ts";
import { isJson, readJsonLines } from "./json-lines.ts";
import { checkLines, LARGEST } from "./limits.ts";
import { readOwn } from "./own.ts";
import { readTable } from "./table.ts";

/** Reads the ledger of deeploop, of autoresearch and its descendants, or of pi-autoresearch. */
export function readHistory(file: string, hints: Hints): History {
  const text = readText(file, LARGEST);
  try {
    checkLines(text);
    return (
      asOwn(text, file, hints) ?? readForeign(isJson(text) ? readJsonLines(text, hints.metric) : readTable(text), hints)
    );
  } catch (error) {
    throw error instanceof DeeploopError ? new DeeploopError(error.code, `${file}: ${error.message}`) : error;
  }
}

/** Undefined for another tool's ledger, and for one of ours that a spreadsheet has reshaped or a hint overrides. */
function asOwn(text: string, file: string, { metric, direction }: Hints): History | undefined {
  if (!/^.{0,1000}\banchor\b/i.test(text)) return undefined;
  try {
    const [first, ...later] = parseLedger(text, file).rows;
    const fits =
      first && (metric ?? first.metric) === first.metric && (direction ?? first.direction) === first.direction;
    return fits ? readOwn(first, later, file) : undefined;
  } catch (error) {
    if (error instanceof DeeploopError) return undefined;
    throw error;
  }
}
