import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";

const LONGEST_LINE = 128 * 1024;

/** Hands over each line of a stream of any length, without colour or a BOM. Of an endless line it keeps the end. */
export class Lines {
  private readonly decoder = new StringDecoder();
  private readonly onLine: (line: string) => void;
  private readonly needle: string;
  private unfinished = "";

  /** Lines without `needle` are passed over cheaply. */
  constructor(onLine: (line: string) => void, needle = "") {
    this.onLine = onLine;
    this.needle = needle;
  }

  add(chunk: Buffer): void {
    const text = this.decoder.write(chunk);
    // A progress bar ends its lines with a bare carriage return.
    const end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    if (end > 0) {
      this.emit(this.unfinished + text.slice(0, end));
      this.unfinished = "";
    }
    this.unfinished += text.slice(end);
    if (this.unfinished.length > 2 * LONGEST_LINE) {
      // The cut may fall inside a number, so the first word goes too.
      this.unfinished = this.unfinished.slice(-LONGEST_LINE).replace(/^\S*/, "…");
    }
  }

  end(): void {
    this.emit(this.unfinished + this.decoder.end());
    this.unfinished = "";
  }

  private emit(block: string): void {
    if (!block.includes(this.needle)) return;
    for (const line of plain(block).match(/[^\r\n]+/g) ?? []) if (line.includes(this.needle)) this.onLine(line);
  }
}

export function plain(text: string): string {
  return (text.includes("\x1b") ? stripVTControlCharacters(text) : text).replaceAll("\uFEFF", "");
}
