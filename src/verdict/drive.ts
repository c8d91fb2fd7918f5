import type { Procedure, Request, Sample } from "./types.ts";

/** Runs a procedure to its end, taking each measurement that it asks for. */
export async function drive<Result>(
  procedure: Procedure<Result>,
  measure: (request: Request) => Promise<Sample[]>,
): Promise<Result> {
  let step = procedure.next();
  while (!step.done) step = procedure.next(await measure(step.value));
  return step.value;
}
