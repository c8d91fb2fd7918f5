import { delimiter, join } from "node:path";
import { readNote, writeNote } from "../store/files.ts";
import type { Run } from "../store/run.ts";

/** A hook's PATH lacks what the user's shell adds, such as nvm or a virtual environment. So a run keeps the shell's. */
export function rememberSearchPath(run: Run): void {
  writeNote(join(run.mirror, "path.json"), process.env.PATH ?? "");
}

export function adoptSearchPath(run: Run): void {
  const paths = [readNote<string>(join(run.mirror, "path.json")), process.env.PATH];
  process.env.PATH = [...new Set(paths.flatMap((path) => (path ? path.split(delimiter) : [])))].join(delimiter);
}
