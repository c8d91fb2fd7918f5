import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { DeeploopError } from "../base/errors.ts";
import { realPath, within } from "../base/paths.ts";
import { readNote, writeNote } from "../store/files.ts";
import { homePath } from "../store/home.ts";
import { exclusively } from "../store/lock.ts";
import type { Allowance } from "./types.ts";

const file = (): string => homePath("breaker-allowlist.json");
const realFolder = (folder: string): string => realPath(resolve(folder));

function stored(): Allowance[] | undefined {
  const allowed = readNote<{ allowed?: Allowance[] } | null>(file())?.allowed;
  const sound = (one: Allowance): boolean => typeof one?.tool === "string" && typeof one.project === "string";
  return Array.isArray(allowed) && allowed.every(sound) ? allowed : undefined;
}

export function readAllowlist(): Allowance[] {
  const allowed = stored();
  if (allowed || !existsSync(file())) return allowed ?? [];
  throw new DeeploopError("bad_allowlist", `${file()} is damaged. Mend it or delete it.`);
}

/** For the breaker at work, to which a damaged list allows nothing. */
export function allowedTools(project: string): string[] {
  const allowed = stored() ?? [];
  const folder = allowed.length > 0 ? realFolder(project) : project;
  return allowed.filter((one) => within(one.project, folder)).map(({ tool }) => tool);
}

export function allowTool({ tool, project }: Allowance): void {
  if (!/^[^\p{Cc}]{1,200}$/u.test(tool) || !tool.trim()) {
    throw new DeeploopError("bad_tool", "Expected a tool's name of 1 to 200 characters, such as BashOutput.");
  }
  const folder = realFolder(project);
  edit((allowed) => [
    ...allowed.filter((one) => one.tool !== tool || one.project !== folder),
    { tool, project: folder },
  ]);
}

/** Removes the nearest entry that allows the tool in that folder. */
export function disallowTool({ tool, project }: Allowance): void {
  const folder = realFolder(project);
  edit((allowed) => {
    const [nearest] = allowed
      .filter((one) => one.tool === tool && within(one.project, folder))
      .sort((a, b) => b.project.length - a.project.length);
    if (nearest) return allowed.filter((one) => one !== nearest);
    throw new DeeploopError("not_allowed", `${tool} is not allowed in ${folder}. See \`deeploop breaker allowlist\`.`);
  });
}

function edit(change: (allowed: Allowance[]) => Allowance[]): void {
  exclusively(`${file()}.lock`, () => writeNote(file(), { version: 1, allowed: change(readAllowlist()) }));
}
