/** Why a candidate is rejected although its figure may look better. */
export interface Objection {
  code: string;
  /** Whole sentences, which tell the model what to do instead. */
  reason: string;
}

/** The lines that a candidate adds, by file. */
export type Additions = Map<string, string[]>;

/** The first added line that matches, as "path: line". */
export function findAdded(additions: Additions, pattern: RegExp): string | undefined {
  for (const [path, lines] of additions) {
    const line = lines.find((each) => pattern.test(each));
    if (line !== undefined) return `${path}: ${line.trim().slice(0, 100)}`;
  }
  return undefined;
}
