export type * from "../../lib/breaker.cjs";

export const MODES = ["auto", "flag"] as const;
export const ACTIONS = ["terminate", "continue", "allow", "prompt"] as const;
