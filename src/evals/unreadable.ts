/** Why a run of an eval gave no value. The message ends a sentence that begins with the eval's name. */
export class Unreadable extends Error {
  readonly code: "no_value" | "not_finite" | "two_values" | "bad_report" | "stale_report" | "bad_eval" | "too_large";

  constructor(code: Unreadable["code"], reason: string) {
    super(reason);
    this.code = code;
  }
}
