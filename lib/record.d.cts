import type { StepReading } from "./monitor.cjs";

/**
 * An `onReading` for `createMonitor` that appends each reading to a file in deeploop's folder, for the dashboard.
 * Attempts are never written. A recorder with an earlier one's `id` adds to the same loop.
 */
export function recorder(name: string, id?: string): (reading: StepReading) => void;
