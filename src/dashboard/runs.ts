import { setImmediate } from "node:timers/promises";
import { DeeploopError } from "../base/errors.ts";
import type { Repository } from "../git/repository.ts";
import { readAccount } from "../loop/account.ts";
import type { Account } from "../report/account.ts";
import { listRuns, type Run } from "../store/run.ts";
import { readStanding } from "../store/standing.ts";
import { LedgerFollower } from "./ledger-follower.ts";

const followers = new Map<string, LedgerFollower>();

export function runsOf(repository: Repository | undefined): Run[] {
  return repository ? listRuns(repository) : [];
}

/** A request's tag only picks from the runs that exist. It never becomes a path. */
export function runNamed(repository: Repository | undefined, tag: string): Run {
  const run = runsOf(repository).find((one) => one.tag === tag);
  if (run) return run;
  throw new DeeploopError("no_run", `There is no run "${tag}" here. It may have been dropped.`);
}

/** Parses the ledgers while the user is still reaching for the link, one at a time so that requests get their turn. */
export async function readAhead(repository: Repository | undefined): Promise<void> {
  for (const run of runsOf(repository)) {
    await setImmediate();
    try {
      if (readStanding(run).state.state !== "merged") accountOf(run);
    } catch {
      // The run's own view reports its fault.
    }
  }
}

export function accountOf(run: Run): Account {
  const follower = followers.get(run.dir) ?? new LedgerFollower(run);
  followers.set(run.dir, follower);
  return readAccount(run, () => follower.read());
}
