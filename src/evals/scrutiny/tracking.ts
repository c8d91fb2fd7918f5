import { formatList } from "../../base/format.ts";
import type { TestOutcomes } from "../types.ts";
import type { Objection } from "./objection.ts";

/** Objects if a test of the anchor's is gone, is now skipped, or now fails. A count alone would hide a swap. */
export function lostTests(before: TestOutcomes, after: TestOutcomes): Objection | undefined {
  const now = new Map(Object.entries(after));
  const ran = Object.keys(before).filter((name) => before[name] !== "skipped");
  const losses = {
    "no longer run": ran.filter((name) => !now.has(name) && !isFailedLoad(name, before, after)),
    "are now skipped": ran.filter((name) => now.get(name) === "skipped"),
    "now fail": ran.filter((name) => now.get(name) === "failed" && before[name] === "passed"),
  };
  const found = Object.entries(losses).filter(([, names]) => names.length > 0);
  if (found.length === 0) return undefined;
  return {
    code: "tests_lost",
    reason: found.map(([how, names]) => `These tests ${how}: ${formatList(names)}.`).join(" "),
  };
}

/** Runners report a file that cannot load as one failed test, which gives way to its real tests once it loads. */
function isFailedLoad(name: string, before: TestOutcomes, after: TestOutcomes): boolean {
  const namesFile = /(^|[./])test_\w+$|\w_test$|\.([cm]?[jt]sx?|py)$/.test(name.split(" > ").at(-1) ?? "");
  const ownGroup = new Set(name.split(" > ").filter((part) => part !== "pytest")).size === 1;
  return before[name] === "failed" && namesFile && ownGroup && Object.keys(after).some((other) => !(other in before));
}
