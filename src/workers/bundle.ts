import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { git } from "../git/git.ts";
import { refsOf } from "../loop/refs.ts";
import { MEBIBYTE } from "../store/files.ts";
import type { Run } from "../store/run.ts";

/** Redis takes values of up to 512 MiB. */
const LARGEST_BUNDLE = 500 * MEBIBYTE;

export interface Bundle {
  commits: string[];
  content: Buffer;
}

/** A git bundle of what a worker that `has` some commits lacks of those `wanted`, back to `root` and no further. */
export async function makeBundle(run: Run, root: string, wanted: string[], has: string[]): Promise<Bundle | undefined> {
  const folder = mkdtempSync(join(run.mirror, "bundle-"));
  try {
    const [file, env] = [join(folder, "commits.bundle"), { GIT_SHALLOW_FILE: join(folder, "shallow") }];
    writeFileSync(env.GIT_SHALLOW_FILE, `${root}\n`);
    const less = has.map((commit) => `^${commit}`);
    const lacking = await git(run.root, ["rev-list", "--ignore-missing", ...wanted, ...less], { env });
    const commits = wanted.filter((commit) => lacking.includes(commit));
    if (commits.length === 0) return undefined;

    // A bundle is made from refs, and not every commit that is measured has one.
    const refs = commits.map(() => `${refsOf(run)}/sending/${crypto.randomUUID()}`);
    const edit = (lines: string[]): Promise<string> =>
      git(run.root, ["update-ref", "--stdin"], { input: `${lines.join("\n")}\n` });
    await edit(refs.map((ref, index) => `create ${ref} ${commits[index]}`));
    await git(run.root, ["bundle", "create", "--quiet", file, "--ignore-missing", ...refs, ...less], { env }).finally(
      () => edit(refs.map((ref) => `delete ${ref}`)),
    );
    if (statSync(file).size > LARGEST_BUNDLE) {
      const cause = `The commit's files come to more than ${LARGEST_BUNDLE / MEBIBYTE} MiB, too much for Redis`;
      throw new DeeploopError("too_large", `${cause}. Keep large data out of git, and list it under "bring".`);
    }
    return { commits, content: readFileSync(file) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
