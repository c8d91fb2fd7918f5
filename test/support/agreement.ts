import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { parseLedger } from "../../src/store/ledger-format.ts";
import { movesAnchor } from "../../src/store/row.ts";

/** Asserts that a run's ledger, state, journal, refs and worktree tell one story. Returns the rows. */
export function assertAgreement(repo, tag) {
  const git = (...args) => execaSync("git", args, { cwd: repo }).stdout;
  const read = (name) => readFileSync(join(repo, ".deeploop", tag, name), "utf8");
  const { rows } = parseLedger(read("results.tsv"), "results.tsv");
  const state = JSON.parse(read("state.json"));
  const anchors = rows.filter(movesAnchor);
  const { commit: anchor, value: best } = anchors.at(-1);

  assert.ok(read("results.tsv").endsWith("\n"));
  assert.deepEqual(
    [state.experiments, state.applied, state.anchor, state.best, state.in_flight],
    [rows.length - 1, rows.length, anchor, best, null],
  );
  assert.deepEqual(
    read("journal.md").match(/^## Experiment .*/gm),
    rows.map(({ experiment, status }) => `## Experiment ${experiment}: ${status}`),
  );
  const branch = git("rev-list", "--reverse", `${rows[0].commit}..deeploop/${tag}`).split("\n").filter(Boolean);
  assert.deepEqual(
    branch,
    anchors.slice(1).map(({ commit }) => commit),
  );
  const retained = new Set(git("for-each-ref", "--format=%(objectname)", `refs/deeploop/${tag}`).split("\n"));
  for (const { commit } of rows.slice(1)) assert.ok(retained.has(commit), `${commit} has no ref`);
  const worktree = join(repo, ".deeploop", tag, "worktree");
  assert.equal(existsSync(worktree), state.state !== "merged");
  if (existsSync(worktree)) assert.equal(git("-C", worktree, "rev-parse", "HEAD"), anchor);
  return rows;
}
