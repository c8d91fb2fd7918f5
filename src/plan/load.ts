import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { MEBIBYTE, readText } from "../store/files.ts";
import { sha256 } from "./approval.ts";
import { parseDocument } from "./document.ts";
import { type Plan, planSchema } from "./schema.ts";

const MOST_ADDED_BYTES = 50 * MEBIBYTE;
const MOST_ADDED_FILES = 5000;

/** A file that the plan adds to the repository. */
export interface AddedFile {
  path: string;
  content: Buffer;
  executable: boolean;
}

export interface LoadedPlan {
  plan: Plan;
  text: string;
  added: AddedFile[];
  /** What an approval is bound to: the text and the added files. */
  hash: string;
  /** Names the way that figures are obtained. Those of two methods are never compared. */
  method: string;
}

/** Reads a plan, and the files that it adds, which lie in `addedFrom` as they will in the repository. */
export function loadPlan(file: string, addedFrom: string = dirname(file)): LoadedPlan {
  const text = readText(file);
  const plan = parseDocument(planSchema, text, file, "bad_plan");
  const added = readAdded(plan.add, addedFrom, file);
  const digests = added.map(({ path, content, executable }) => [path, executable, sha256(content)]);
  const { target, min_gain, budget, timeout, ...metric } = plan.metric;
  const method = sha256(JSON.stringify([metric, plan.setup, plan.build, plan.bring, digests])).slice(0, 16);
  return { plan, text, added, method, hash: sha256(JSON.stringify([text, digests])) };
}

function readAdded(paths: string[], folder: string, file: string): AddedFile[] {
  const added = new Map<string, AddedFile>();
  let bytes = 0;
  const refuse = (cause: string): never => {
    throw new DeeploopError("bad_plan", `${file}: add: ${cause}`);
  };
  const visit = (path: string): void => {
    const source = join(folder, path);
    const stats = lstatSync(source, { throwIfNoEntry: false });
    if (path === ".") refuse("name each file or folder, not the plan's whole folder");
    else if (!stats)
      refuse(`${source} does not exist. Added files lie beside the plan, as they will in the repository`);
    else if (stats.isDirectory()) for (const name of readdirSync(source).sort()) visit(join(path, name));
    else if (!stats.isFile()) refuse(`${source} is not a plain file`);
    else {
      bytes += stats.size;
      if (bytes > MOST_ADDED_BYTES || added.size >= MOST_ADDED_FILES) {
        refuse(`the limit is ${MOST_ADDED_FILES} files and ${MOST_ADDED_BYTES / MEBIBYTE} MiB. Use "bring" for data`);
      }
      added.set(path, { path, content: readFileSync(source), executable: (stats.mode & 0o100) !== 0 });
    }
  };
  paths.forEach(visit);
  return [...added.values()];
}
