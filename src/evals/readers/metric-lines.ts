import { oneLine } from "../../base/format.ts";
import type { Found } from "../types.ts";
import { Unreadable } from "../unreadable.ts";
import { parseNumber, requireNumber } from "./number.ts";

const MOST_EXTRAS = 32;
/** The value may be followed by a unit: "12.5 ms", "81%". */
const METRIC = /METRIC[ \t]+([^=]{1,100})=[ \t]*([^\s%]*)%?(.*)/;

/** Collects `METRIC name=number` lines, in bounded memory. */
export class MetricLines {
  private readonly name: string;
  private readonly values: string[] = [];
  /** Numbers given for the name in mid-line, where code could push the true line by printing no newline. */
  private readonly rivals = new Set<number>();
  private readonly extras = new Map<string, number>();

  constructor(name: string) {
    this.name = name;
  }

  add(line: string): void {
    const found = line.includes("METRIC") && METRIC.exec(line);
    if (!found) return;
    const [, spelling = "", written = "", rest = ""] = found;
    const name = spelling.trim();
    const value = parseNumber(written);
    const begins = line.slice(0, found.index).trim() === "";
    if (name.toLowerCase() !== this.name.toLowerCase()) {
      if (begins && value !== undefined && this.extras.size < MOST_EXTRAS) this.extras.set(name, value);
    } else if (begins) {
      // "1 234" is a number with its thousands set apart, not 1 and a unit.
      if (this.values.length < 2) this.values.push(/^\s+\d/.test(rest) ? written + rest : written);
    } else if (value !== undefined && this.rivals.size < 2) this.rivals.add(value);
  }

  others(): Record<string, number> {
    return Object.fromEntries(this.extras);
  }

  /** `whole` is the entire output, which may be just a number. */
  result(whole: string): Found {
    const [written = bareNumber(whole), second] = this.values;
    if (written === undefined) {
      const seen = this.extras.size > 0 ? `; it gave only ${[...this.extras.keys()].join(", ")}` : "";
      throw new Unreadable("no_value", `printed no line "METRIC ${this.name}=<number>"${seen}`);
    }
    const rival = second ?? [...this.rivals].find((other) => other !== parseNumber(written));
    if (rival !== undefined) {
      const both = oneLine(`${written} and ${rival}`, 80);
      throw new Unreadable("two_values", `printed "METRIC ${this.name}" twice (${both}), so neither is believed`);
    }
    return { value: requireNumber(written), extras: this.others() };
  }
}

function bareNumber(output: string): string | undefined {
  return /^([+-]?(?:[\d.,]+(?:e[+-]?\d+)?|nan|inf|infinity))%?$/i.exec(output.trim())?.[1];
}
