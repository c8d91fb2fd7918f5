import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import * as z from "zod";
import { realPath, within } from "../../base/paths.ts";
import { clip } from "../../breaker/text.ts";
import { listFiles } from "../workspace.ts";

const LONGEST_OUTPUT = 8000;

export const moveSchema = z.object({
  tool: z.enum(["read_file", "list_files", "write_file", "run_check", "hand_off", "finish"]),
  path: z.string().nullable(),
  text: z.string().nullable(),
});
export type Move = z.output<typeof moveSchema>;

export interface Result {
  output: string;
  error: boolean;
}

export interface Bench {
  /** A real path. */
  root: string;
  check?(): Promise<Result>;
}

/** Runs a file tool or the check. A failure is a result, as it is for any agent. */
export async function useTool({ tool, path, text }: Move, { root, check }: Bench): Promise<Result> {
  try {
    if (tool === "run_check") return (await check?.()) ?? { output: "This project has no check.", error: true };
    if (tool === "list_files") return { output: listFiles(root).join("\n"), error: false };
    const file = inside(root, path ?? "");
    if (tool === "read_file") return { output: clip(readFileSync(file, "utf8"), LONGEST_OUTPUT), error: false };
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text ?? "");
    return { output: `Wrote ${path}.`, error: false };
  } catch (error) {
    return { output: (error as Error).message.replaceAll(root + sep, ""), error: true };
  }
}

function inside(root: string, path: string): string {
  const file = resolve(root, path);
  if (!within(root, realPath(file))) throw new Error(`${path} is outside the project.`);
  return file;
}
