import * as z from "zod";
import type { ErrorReport } from "../base/errors.ts";
import type { Observation } from "../evals/types.ts";

/**
 * A driver asks for a lease with a job on its plan's queue. The worker that takes the job claims the lease, and then
 * serves only that lease's orders, from a queue of its own. So all that a verdict compares comes from one machine.
 */

/** Its number changes with the protocol, so that unlike releases never meet. */
export const PREFIX = "deeploop-v1";

export const leaseQueue = (planHash: string): string => `plan-${planHash}`;
export const orderQueue = (worker: string): string => `worker-${worker}`;
/** Exists for as long as the driver wants the lease. */
export const wantKey = (lease: string): string => `${PREFIX}:want:${lease}`;
/** Holds the `Grant`, for as long as the worker honours it. */
export const claimKey = (lease: string): string => `${PREFIX}:claim:${lease}`;
export const bundleKey = (lease: string, sequence: number): string => `${PREFIX}:bundle:${lease}:${sequence}`;

const id = z.uuid();
const commit = z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/);

/** `root` is the run's first commit. Its history stays with the driver. */
export const leaseSchema = z.object({ lease: id, driver: id, root: commit, tag: z.string().max(100) });

export const grantSchema = z.object({
  worker: id,
  host: z.string().max(300),
  /** Its latest commits of this run, and what each of its checkouts holds built. */
  has: z.array(commit),
  built: z.array(commit.nullable()),
});

/** An order names commits and a step of the worker's own plan. It never carries a command. */
export const orderSchema = z.object({
  lease: id,
  sequence: z.int().positive(),
  /** The commits in the bundle that goes with it, if any. */
  bundled: z.array(commit),
  order: z.object({
    step: z.union([z.enum(["build", "metric", "holdout", "profile"]), z.int().nonnegative()]),
    runs: z.array(z.object({ commit, slot: z.literal([0, 1]) })).max(100),
    seed: z.int(),
    base: commit,
    timed: z.boolean(),
    timeout: z.number().positive().optional(),
  }),
});

export type LeaseRequest = z.infer<typeof leaseSchema>;
export type Grant = z.infer<typeof grantSchema>;
export type Dispatch = z.infer<typeof orderSchema>;

/** Null when the lease is over, as far as the worker knows. */
export type Answer = { observations: (Observation | null)[] } | { error: ErrorReport } | null;
