import { StringDecoder } from "node:string_decoder";
import type { CommandOptions } from "../shell/command.ts";

/** Gives `onLine` each whole line of a command's stdout as it comes. Of a longer line, only the end is kept. */
export function eachLine(longest: number, onLine: (line: string) => void): CommandOptions["onOutput"] {
  const decoder = new StringDecoder();
  let rest = "";
  return (chunk, stream) => {
    if (stream !== "stdout") return;
    const [first, ...others] = decoder.write(chunk).split("\n");
    const lines = [rest + first, ...others];
    rest = (lines.pop() ?? "").slice(-longest);
    lines.forEach(onLine);
  };
}
