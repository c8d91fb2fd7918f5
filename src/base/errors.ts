/** A failure that the user can act on. `code` is stable; the message names the cause and what to run next. */
export class DeeploopError extends Error {
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "DeeploopError";
    this.code = code;
  }

  /** A program is several bundles, each with its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "DeeploopError";
  }
}

export interface ErrorReport {
  code: string;
  message: string;
}

const SYSTEM_FAULTS: [RegExp, string, string][] = [
  [/ENOSPC|EDQUOT|No space left on device|Disk quota exceeded/, "disk_full", "The disk is full. Free some space"],
  [
    /EROFS|EACCES|Read-only file system|Permission denied/,
    "not_writable",
    "Access was refused. Make that path writable",
  ],
];

/** Any thrown value as a code and a message, with the cure for the faults of a machine. */
export function reportError(error: unknown): ErrorReport {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof DeeploopError && error.code !== "git") return { code: error.code, message };
  const fault = SYSTEM_FAULTS.find(([pattern]) => pattern.test(message));
  if (fault) return { code: fault[1], message: `${message}\n${fault[2]}, then run the command again.` };
  return { code: error instanceof DeeploopError ? error.code : "internal", message };
}
