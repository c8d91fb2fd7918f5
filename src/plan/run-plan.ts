import { rmSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { writeAtomically } from "../store/files.ts";
import { restoreRecords, withRecords, writeRecord } from "../store/mirror.ts";
import type { Run } from "../store/run.ts";
import { denial } from "./approval.ts";
import { type LoadedPlan, loadPlan } from "./load.ts";

/** The run's own copy of its plan, approved or not. */
export function readRunPlan(run: Run): LoadedPlan {
  return withRecords(run, () => {
    restoreRecords(run);
    return loadPlan(join(run.dir, "plan.json"), join(run.mirror, "added"));
  });
}

export function writeRunPlan(run: Run, { text, added }: LoadedPlan): void {
  withRecords(run, () => {
    rmSync(join(run.mirror, "added"), { recursive: true, force: true });
    for (const { path, content, executable } of added) {
      writeAtomically(join(run.mirror, "added", path), content, { mode: executable ? 0o700 : 0o600 });
    }
    writeRecord(run, "plan.json", text);
  });
}

/** No approval, no command. */
export function assertApproved(run: Run, { hash }: LoadedPlan): void {
  const cause = denial({ repository: run.root, hash });
  if (cause === undefined) return;
  const cure = `\`deeploop approve --tag ${run.tag}\` shows it and asks.`;
  throw new DeeploopError("not_approved", `The plan of "${run.tag}" may not run: ${cause}. ${cure}`);
}

export function approvedPlan(run: Run): LoadedPlan {
  const loaded = readRunPlan(run);
  assertApproved(run, loaded);
  return loaded;
}
