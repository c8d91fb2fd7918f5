import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { readNote, writeAtomically } from "../store/files.ts";
import { homePath } from "../store/home.ts";

/** What an approval is bound to: a checkout's real path, and the SHA-256 of a plan or goal with its added files. */
export interface Subject {
  repository: string;
  hash: string;
}

interface ApprovalRecord extends Subject {
  version: 1;
  approved_at: string;
}

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

function folderOf(repository: string): string {
  return homePath("approvals", sha256(realpathSync(repository)).slice(0, 32));
}

function fileOf({ repository, hash }: Subject): string {
  return join(folderOf(repository), `${hash}.json`);
}

/** Only the command line calls this, after consent. No hook does. */
export function approve(subject: Subject): void {
  const repository = realpathSync(subject.repository);
  const record: ApprovalRecord = { version: 1, repository, hash: subject.hash, approved_at: new Date().toISOString() };
  rmSync(fileOf(subject), { force: true });
  writeAtomically(fileOf(subject), `${JSON.stringify(record, null, 2)}\n`, { durable: true });
}

/** Withdraws one approval, or with no hash all of a repository's. Returns how many there were. */
export function revoke(repository: string, hash?: string): number {
  const folder = folderOf(repository);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !hash || name === `${hash}.json`) : [];
  for (const name of names) rmSync(join(folder, name), { force: true });
  return names.length;
}

/** Why the subject may not run, or undefined if it is approved. */
export function denial(subject: Subject): string | undefined {
  const file = fileOf(subject);
  for (const path of [homePath("approvals"), dirname(file), file]) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return "it has not been approved for this checkout, or it changed since";
    if (stats.isSymbolicLink()) return `${path} is a symbolic link; remove it`;
    if (stats.uid !== process.getuid?.()) return `${path} belongs to another user; remove it`;
    if (stats.mode & 0o077) return `${path} is open to other users; close it with chmod go-rwx`;
  }
  const record = lstatSync(file).isFile() ? readNote<Partial<ApprovalRecord> | null>(file) : undefined;
  const sound =
    record?.version === 1 && record.hash === subject.hash && record.repository === realpathSync(subject.repository);
  return sound ? undefined : `its approval record ${file} is malformed`;
}
