import type { Readable } from "node:stream";
import { DeeploopError } from "../base/errors.ts";

/**
 * A stream's lines, trimmed and numbered from 1. `readline` has no limit on a line, and from Node 22 also breaks at
 * U+2028, which JSON may hold.
 */
export async function* linesOf(
  stream: Readable,
  name: string,
  longest: number,
): AsyncGenerator<{ number: number; line: string }> {
  let [rest, number] = ["", 1];
  for await (const chunk of stream.setEncoding("utf8")) {
    for (const [index, piece] of (chunk as string).split("\n").entries()) {
      if (index > 0) {
        yield { number: number++, line: rest.trim() };
        rest = "";
      }
      rest += piece;
      if (rest.length > longest) {
        throw new DeeploopError(
          "too_large",
          `${name}, line ${number}: longer than the limit of ${longest} characters.`,
        );
      }
    }
  }
  yield { number, line: rest.trim() };
}
