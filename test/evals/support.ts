import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { observe } from "../../src/evals/observe.ts";
import { guardSchema, metricSchema } from "../../src/evals/schema.ts";
import { sandbox } from "../support/sandbox.ts";

/** A repository in which evals can be observed at its latest commit. */
export function project(files) {
  const box = sandbox(files);
  const base = box.git("rev-parse", "HEAD");
  const TMPDIR = join(box.dir, "tmp");
  mkdirSync(TMPDIR);
  const look = (spec) => observe(spec, { cwd: box.repo, base, commit: box.git("rev-parse", "HEAD"), env: { TMPDIR } });
  return {
    ...box,
    metric: (spec) => look(metricSchema.parse({ name: "ms", direction: "higher", ...spec })),
    guard: (spec) => look(guardSchema.parse({ name: "check", ...spec })),
    commit(more) {
      box.write(more);
      box.git("add", "--all");
      box.git("commit", "--quiet", "--message=Change");
    },
  };
}

export const SAVED_FORMS = {
  "as written": (text) => text,
  "with CRLF and a BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "in colour, between blank lines": (text) => `\n\x1b[32m${text.trimEnd()}\x1b[0m\n\n`,
};
