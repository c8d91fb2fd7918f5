import { lstatSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { matcher } from "../base/globs.ts";
import { fields, git } from "../git/git.ts";
import { readText } from "../store/files.ts";
import type { JudgeSpec, UserSpec } from "./modes.ts";
import { plain } from "./readers/lines.ts";
import type { EvalContext, Reader } from "./types.ts";
import { Unreadable } from "./unreadable.ts";

/** Two of these, at about four characters a token, fit a small model's context. */
const LONGEST = 100_000;

/** Gathers what a judge or the user is shown of one commit: the command's output, then the files. */
export function exhibitReader(spec: JudgeSpec | UserSpec, { cwd, env }: EvalContext): Reader {
  return {
    async read(result) {
      const files = spec.files ? await showFiles(spec.files, cwd) : "";
      let text = plain(result.stdout + files).replaceAll("\r\n", "\n");
      // These two folders differ between the sides, and would tell a judge which is which.
      text = text.replaceAll(`${cwd}/`, "").replaceAll(env.TMPDIR ?? "$TMPDIR", "$TMPDIR");
      if (!text.trim())
        throw new Unreadable("no_value", "gave nothing to show: it printed no output and found no file");
      return { value: null, exhibit: withinLimit(text.trim()) };
    },
  };
}

/** Cutting an exhibit short would let a change hide in the part left out, so a long one is refused. */
export function withinLimit(exhibit: string): string {
  if (exhibit.length <= LONGEST) return exhibit;
  throw new Unreadable("too_large", `gave more than ${LONGEST} characters to compare, which is the limit`);
}

/** Untracked files count too, since a build or the command may have made them. */
async function showFiles(globs: string[], cwd: string): Promise<string> {
  const paths = fields(await git(cwd, ["ls-files", "-z", "--cached", "--others", "--exclude=node_modules"]))
    .filter(matcher(globs))
    .filter((path) => lstatSync(join(cwd, path), { throwIfNoEntry: false })?.isFile());
  try {
    return paths.sort().reduce((all, path) => withinLimit(`${all}\n==> ${path} <==\n${readText(join(cwd, path))}`), "");
  } catch (error) {
    if (!(error instanceof DeeploopError)) throw error;
    throw new Unreadable("bad_report", `can show only text: ${error.message.replace(/\.$/, "")}`);
  }
}
