import { updateRef } from "../git/commits.ts";
import type { Run } from "../store/run.ts";

export function refsOf(run: Run): string {
  return `refs/deeploop/${run.tag}`;
}

/** Keeps a commit reachable for as long as the run exists, under a name that nothing else will take. */
export async function retain(run: Run, kind: "candidates" | "saved", commit: string): Promise<string> {
  const ref = `${refsOf(run)}/${kind}/${commit.slice(0, 12)}`;
  await updateRef(run.root, ref, commit);
  return ref;
}
