export interface Finding {
  /** A `problem` stops deeploop from working; a `warning` stops only some uses. */
  status: "ok" | "warning" | "problem";
  /** What was found and, unless it is well, the cure. */
  detail: string;
}

export const ok = (detail: string): Finding => ({ status: "ok", detail });
export const warning = (detail: string): Finding => ({ status: "warning", detail });
export const problem = (detail: string): Finding => ({ status: "problem", detail });

/** Whether the first dotted number in `text` is at least `least`. */
export function isAtLeast(text: string, least: string): boolean {
  return (/\d+(\.\d+)+/.exec(text)?.[0] ?? "0").localeCompare(least, "en", { numeric: true }) >= 0;
}
