import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { commitTree } from "./commits.ts";
import { fields, git } from "./git.ts";
import type { Repository } from "./repository.ts";

/** A commit on top of `parent` with some files replaced, or deleted where the text is null. It touches no checkout. */
export async function rewrite(
  { root, gitDir }: Repository,
  parent: string,
  files: Map<string, string | null>,
): Promise<string> {
  const index = join(gitDir, `deeploop-${randomUUID()}.index`);
  try {
    const [blobs] = await Promise.all([storeTexts(root, files), git(root, ["read-tree", parent], { index })]);
    const input = fields(await git(root, ["ls-files", "--stage", "-z"], { index })).flatMap((entry) => {
      const [, mode, old, path = ""] = /^(\d+) (\S+) \d\t(.*)$/s.exec(entry) ?? [];
      const text = files.get(path);
      // Mode 0 removes an entry.
      return text === undefined ? [] : text === null ? `0 ${old}\t${path}\0` : `${mode} ${blobs.get(text)}\t${path}\0`;
    });
    await git(root, ["update-index", "-z", "--index-info"], { index, input: input.join("") });
    return await commitTree(root, await git(root, ["write-tree"], { index }), [parent], "Break some code on purpose");
  } finally {
    rmSync(index, { force: true });
  }
}

/** The blob of each text. fast-import writes any number of them in one process. */
async function storeTexts(root: string, files: Map<string, string | null>): Promise<Map<string, string | undefined>> {
  const texts = [...new Set(files.values())].filter((text) => text !== null);
  const input = texts.map((text) => `blob\nmark :1\ndata ${Buffer.byteLength(text)}\n${text}\nget-mark :1\n`).join("");
  const hashes = (await git(root, ["fast-import", "--quiet"], { input })).split("\n");
  return new Map(texts.map((text, index) => [text, hashes[index]]));
}
