import { DeeploopError } from "../base/errors.ts";
import { MEBIBYTE } from "../store/files.ts";

export const LARGEST = 32 * MEBIBYTE;
/** Each column is read for each row, so the size alone does not bound the work. */
export const MOST_COLUMNS = 200;
const MOST_ROWS = 100_000;

export function checkRows(count: number): void {
  if (count > MOST_ROWS) throw new DeeploopError("too_large", `more than ${MOST_ROWS} rows, which is the limit.`);
}

/** Counts without splitting, so that a file of line breaks is refused before it fills the memory. */
export function checkLines(text: string): void {
  let count = 0;
  for (const _ of text.matchAll(/\r\n?|\n/g)) checkRows(count++);
}
