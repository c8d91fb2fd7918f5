import { type Additions, findAdded, type Objection } from "./objection.ts";

const CLOCK =
  "(performance|Date|process|time|timeit)\\.(now|hrtime|time|perf_counter|monotonic|process_time|default_timer)";
const TELLS: [RegExp, string][] = [
  [/["'`]METRIC\s/, "prints a METRIC line of its own"],
  [/\bDEEPLOOP_[A-Z]/, "asks whether it is being measured"],
  [
    new RegExp(`\\b${CLOCK}\\w*(\\.bigint)?\\s*=[^=]|\\b(defineProperty|setattr)\\(\\s*(performance|Date|time)\\s*,`),
    "replaces the clock",
  ],
];
const WRITES =
  /\b(writeFile|appendFile|createWriteStream|write_text|write_bytes|dump|shelve|sqlite3?|File::create|fs::write|WriteFile)|\bf?open\(.*["'][wa]b?\+?["']|\s>>?\s*["'$~/]/;
const OUTLIVES = /["'`\s](\/tmp|\/var\/tmp|\/dev\/shm)\b|homedir\(|expanduser|Path\.home|\bHOME\b|XDG_\w+|["'`]~\//;
const COMMENT = /^(\/\/|#|\/?\*)/;

/** Added code that acts on the measuring, not on the work. Honest code can match, so only a very large gain is checked. */
export function tampering(additions: Additions): Objection | undefined {
  const code: Additions = new Map(
    [...additions].map(([path, lines]) => [path, lines.filter((line) => !COMMENT.test(line))]),
  );
  const storing: typeof TELLS = findAdded(code, WRITES)
    ? [[OUTLIVES, "stores data where the next measurement finds it"]]
    : [];
  for (const [pattern, what] of [...TELLS, ...storing]) {
    const line = findAdded(code, pattern);
    if (line) return { code: "too_good", reason: `The gain is very large, and the change ${what} (${line}).` };
  }
  return undefined;
}
