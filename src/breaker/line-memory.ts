const GENERATION = 2048;

/** The lines lately seen. Two generations, the older dropped whole, keep it small at a constant cost per line. */
export class LineMemory {
  #older: Set<number>;
  #newer: Set<number>;

  constructor([older, newer]: number[][] = []) {
    this.#older = new Set(older);
    this.#newer = new Set(newer);
  }

  /** Remembers the lines, and gives the share of them that was known. */
  absorb(lines: readonly number[]): number {
    const known = lines.filter((line) => this.#newer.has(line) || this.#older.has(line));
    for (const line of lines) this.#newer.add(line);
    if (this.#newer.size >= GENERATION) [this.#older, this.#newer] = [this.#newer, new Set()];
    return known.length / (lines.length || 1);
  }

  snapshot(): number[][] {
    return [[...this.#older], [...this.#newer]];
  }
}
