import { stripVTControlCharacters } from "node:util";
import { Capture } from "../shell/capture.ts";
import type { Details } from "../store/details.ts";

/** What one experiment gathers on its way to a verdict. */
export class Evidence {
  readonly details: Details = { files: [], samples: [], guards: [], extras: {} };
  readonly began = performance.now();
  private readonly log = new Capture();
  private readonly logged = new Set<string>();

  /** Logs a command's output, once for each heading. */
  write(heading: string, output: string): void {
    if (output === "" || this.logged.has(heading)) return;
    this.logged.add(heading);
    for (const text of [`=== ${heading} ===\n`, output.slice(0, 4096), output.slice(4096), "\n"]) {
      this.log.add(Buffer.from(text));
    }
  }

  get text(): string {
    return String(this.log);
  }
}

/** The end of a command's output, short enough for a message. */
export function lastLines(output: string): string {
  return stripVTControlCharacters(output.slice(-6000)).trimEnd().split("\n").slice(-25).join("\n").slice(-1500);
}
