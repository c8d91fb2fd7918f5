import { Unreadable } from "../unreadable.ts";
import { requireNumber } from "./number.ts";

/** Collects a pattern's first group, or its whole match, line by line. */
export class PatternMatches {
  private readonly pattern: RegExp;
  private first: string | undefined;
  private last = "";
  private count = 0;

  constructor(source: string) {
    this.pattern = new RegExp(source, "g");
  }

  add(line: string): void {
    // Far cheaper than `matchAll`, which copies the pattern, and most lines do not match.
    if (line.search(this.pattern) < 0) return;
    for (const [whole, ...groups] of line.matchAll(this.pattern)) {
      this.last = groups.find((group) => group !== undefined) ?? whole;
      this.first ??= this.last;
      this.count++;
    }
  }

  result(match: "only" | "first" | "last" = "only"): number {
    const shown = `/${this.pattern.source}/`;
    if (this.first === undefined) throw new Unreadable("no_value", `printed no line that matches ${shown}`);
    if (match === "only" && this.count > 1) {
      throw new Unreadable("two_values", `matched ${shown} ${this.count} times, where one value was expected`);
    }
    return requireNumber(match === "last" ? this.last : this.first);
  }
}
