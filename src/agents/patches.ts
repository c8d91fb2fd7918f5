import { readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { git } from "../git/git.ts";
import { sha256 } from "../plan/approval.ts";
import { MEBIBYTE, readBytes, readNote, writeAtomically, writeNote } from "../store/files.ts";
import type { Run } from "../store/run.ts";
import type { Agent } from "./agent.ts";

const LARGEST_PATCH = 50 * MEBIBYTE;

export interface Patch {
  name: string;
  content: Buffer;
}

/** A folder's `*.patch` files, in name order. */
export function readPatches(folder: string): Patch[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new DeeploopError("no_patches", `--patches: ${folder} is not a folder.`);
  }
  const names = readdirSync(folder).filter((name) => /^[^.].*\.patch$/is.test(name));
  if (names.length === 0) throw new DeeploopError("no_patches", `--patches: ${folder} holds no *.patch file.`);
  return names.sort().map((name) => ({ name, content: asGitWroteIt(readBytes(join(folder, name), LARGEST_PATCH)) }));
}

/** Undoes what an editor does to a patch. Git ends its own header lines in LF, even in a patch of CRLF files. */
function asGitWroteIt(bytes: Buffer): Buffer {
  const text = bytes.toString("latin1").replace(/^\xEF\xBB\xBF/, "");
  const converted = /^(diff --git|\+\+\+) [^\n]*\r\n/m.test(text);
  return Buffer.from((converted ? text.replaceAll("\r\n", "\n") : text).replace(/(?<!\n)$/, "\n"), "latin1");
}

/** Offers each patch once in the life of a run, however often it is resumed. */
export function patchAgent(run: Run, patches: Patch[]): Agent {
  const noteFile = join(run.mirror, "patches.json");
  const keyOf = ({ name, content }: Patch): string => sha256(name + sha256(content)).slice(0, 16);
  const offered = new Set(readNote<string[]>(noteFile));
  const waiting = patches.filter((patch) => !offered.has(keyOf(patch)));
  return {
    recorded: true,
    async take({ folder, signal, note }) {
      for (let patch = waiting.shift(); patch; patch = waiting.shift()) {
        const file = join(run.mirror, `${keyOf(patch)}.patch`);
        const outcome = await apply(patch, file, folder).finally(() => rmSync(file, { force: true }));
        if ("fault" in outcome && signal.aborted) {
          waiting.unshift(patch);
          return { kind: "failed", reason: outcome.fault };
        }
        writeNote(noteFile, [...offered.add(keyOf(patch))]);
        if ("hypothesis" in outcome) return { kind: "done", ...outcome };
        note(`Skipped ${patch.name}, which does not apply to the anchor: ${outcome.fault}`);
      }
      return { kind: "exhausted" };
    },
  };
}

async function apply(patch: Patch, file: string, folder: string): Promise<{ hypothesis: string } | { fault: string }> {
  writeAtomically(file, patch.content);
  try {
    // An earlier keep may have changed the lines near a hunk, so one line of context is enough where three fail.
    const applying = git(folder, ["apply", "-C1", "--whitespace=nowarn", file]);
    const [hypothesis] = await Promise.all([subjectOf(patch, folder), applying]);
    return { hypothesis };
  } catch (error) {
    if (!(error instanceof DeeploopError)) throw error;
    return { fault: /error: (.*)/.exec(error.message)?.[1] ?? error.message };
  }
}

/** The subject, as `git am` would read it, or else the file's name. */
async function subjectOf({ name, content }: Patch, folder: string): Promise<string> {
  const [headers = ""] = content.toString("utf8", 0, 16_384).trimStart().split("\n\n");
  const input = `${headers}\n\n`;
  const info = /^subject:/im.test(headers) ? await git(folder, ["mailinfo", "/dev/null", "/dev/null"], { input }) : "";
  return /^Subject: (.+)/m.exec(info)?.[1] ?? basename(name).slice(0, -".patch".length);
}
