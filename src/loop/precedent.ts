import { sha256 } from "../plan/approval.ts";
import { rowsWithPatch } from "../store/ledger.ts";
import type { Layout } from "../store/ledger-format.ts";
import type { Row } from "../store/row.ts";
import type { Run } from "../store/run.ts";

/** A row's `patch`: the edit wherever it lands, then all else that its verdict depends on. */
export function patchKey(edit: string, circumstances: unknown[]): string {
  return `p${edit}-${sha256(JSON.stringify(circumstances)).slice(0, 12)}`;
}

interface Precedent {
  /** A verdict that stands for this very candidate. */
  duplicate?: Row;
  similar?: Row;
  veto?: { code: string; reason: string };
}

/** What the ledger already says of a patch. An inconclusive result, or the environment's failure, settles nothing. */
export function recall(run: Run, layout: Layout, patch: string): Precedent {
  const rows = rowsWithPatch(run, patch.slice(0, patch.indexOf("-")), layout);
  const settled = rows.filter((row) => row.status !== "inconclusive" && row.code !== "environment");
  const vetoed = rows.find((row) => row.code === "veto");
  const reason = `The user reverted this change, experiment ${vetoed?.reverts}. Do not offer it again.`;
  return {
    duplicate: settled.findLast((row) => row.patch === patch && row.status !== "revert"),
    similar: settled.at(-1),
    veto: vetoed && { code: "vetoed", reason },
  };
}
