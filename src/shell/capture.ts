const KEPT_BYTES = 512 * 1024;

/** The head and tail of a stream of any length, in bounded memory. */
export class Capture {
  private readonly head: Buffer[] = [];
  private readonly tail: Buffer[] = [];
  private headBytes = 0;
  private tailBytes = 0;
  private dropped = 0;

  add(chunk: Buffer): void {
    if (this.headBytes < KEPT_BYTES) {
      this.head.push(chunk);
      this.headBytes += chunk.length;
      return;
    }
    this.tail.push(chunk);
    this.tailBytes += chunk.length;
    for (let first = this.tail[0]; first && this.tailBytes - first.length >= KEPT_BYTES; first = this.tail[0]) {
      this.tail.shift();
      this.tailBytes -= first.length;
      this.dropped += first.length;
    }
  }

  get truncated(): boolean {
    return this.dropped > 0;
  }

  toString(): string {
    const gap = this.truncated ? [Buffer.from(`\n[deeploop: ${this.dropped} bytes left out]\n`)] : [];
    return new TextDecoder().decode(Buffer.concat([...this.head, ...gap, ...this.tail]));
  }
}
