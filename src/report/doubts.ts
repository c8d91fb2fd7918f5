import type { Figures, State } from "../store/state.ts";

export function confirms({ low, change }: Figures): boolean {
  return (low ?? change) > 0;
}

/** Reasons not to take a finished run's gain at its word. */
export function doubtsAbout(final: State["final"], kept: number): string[] {
  if (!final) return [];
  const { holdout } = final;
  const overfitted = holdout && final.change > 0 && (holdout.high ?? holdout.change) < final.change / 2;
  return [
    ...(kept > 0 && !confirms(final) ? ["The final measurement does not confirm a gain."] : []),
    ...(overfitted
      ? ["The held-out figure shows less than half of the gain: the changes may fit only the visible eval."]
      : []),
    ...final.notes,
  ];
}
