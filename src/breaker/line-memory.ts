const GENERATION = 2048;
/** One bit a line out of 65,536: under 10% of unseen lines look known, and a step needs most of its lines to. */
const BYTES = 8192;

export interface LineSnapshot {
  count: number;
  /** Both generations' bits, in base64. */
  bits: string;
}

/** The lines lately seen, in a fixed space. There are two generations, and the older is dropped whole. */
export class LineMemory {
  readonly #bits = Buffer.alloc(2 * BYTES);
  #count: number;

  constructor(snapshot?: LineSnapshot) {
    this.#bits.write(snapshot?.bits ?? "", "base64");
    this.#count = snapshot?.count ?? 0;
  }

  /** Remembers the lines, given as hashes, and gives the share of them that was known. */
  absorb(lines: readonly number[]): number {
    const bits = this.#bits;
    const has = (line: number, base: number): boolean => (Number(bits[base + byteOf(line)]) & bitOf(line)) !== 0;
    const known = lines.filter((line) => has(line, 0) || has(line, BYTES));
    for (const line of lines) {
      if (has(line, 0)) continue;
      bits[byteOf(line)] = Number(bits[byteOf(line)]) | bitOf(line);
      this.#count++;
    }
    if (this.#count >= GENERATION) {
      bits.copyWithin(BYTES, 0, BYTES).fill(0, 0, BYTES);
      this.#count = 0;
    }
    return known.length / (lines.length || 1);
  }

  snapshot(): LineSnapshot {
    return { count: this.#count, bits: this.#bits.toString("base64") };
  }
}

const byteOf = (line: number): number => (line ^ (line >>> 16)) & (BYTES - 1);
const bitOf = (line: number): number => 1 << (line >>> 29);
