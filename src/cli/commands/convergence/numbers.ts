import type { Readable } from "node:stream";
import { DeeploopError } from "../../../base/errors.ts";
import { oneLine } from "../../../base/format.ts";
import { plain } from "../../../evals/readers/lines.ts";
import { parseNumber } from "../../../evals/readers/number.ts";
import { linesOf } from "../../../syntax/lines.ts";

const LONGEST_LINE = 1000;

/** The number on each line that is not blank. Leaving early destroys the stream, whose writer may hold its end open. */
export async function* numbersIn(stdin: Readable): AsyncGenerator<number> {
  for await (const { number, line } of linesOf(stdin, "stdin", LONGEST_LINE)) {
    const written = plain(line).trim();
    if (written === "") continue;
    const value = parseNumber(written);
    if (value === undefined) {
      const got = JSON.stringify(oneLine(written, 60));
      throw new DeeploopError(
        "bad_value",
        `Line ${number} of stdin: expected a number such as 12 or 0.5, but got ${got}.`,
      );
    }
    yield value;
  }
}
