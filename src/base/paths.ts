import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Where a path really leads, though its last parts may not exist yet. */
export function realPath(path: string): string {
  try {
    // Only the native one gives the true letter case, where the disk ignores case.
    return realpathSync.native(path);
  } catch (error) {
    if (lstatSync(path, { throwIfNoEntry: false })) throw error;
    return join(realPath(dirname(path)), basename(path));
  }
}

export function within(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}
