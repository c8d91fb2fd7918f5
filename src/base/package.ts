import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The installed package's folder. The launcher pins `import.meta.url` to this file in every bundle. */
export const packageRoot: string = fileURLToPath(new URL("../..", import.meta.url));

/** The command line that runs one of the launcher's entry points in a new process. */
export function entryCommand(entry: string): [string, ...string[]] {
  return [process.execPath, join(packageRoot, "launcher", "launch.cjs"), entry];
}
