import { join, relative, resolve } from "node:path";
import { EDITORS, editsOnly } from "../../agents/claude/editing.ts";
import { realPath } from "../../base/paths.ts";
import { plainCommand } from "../../shell/plain-command.ts";
import type { Attachment } from "../attachment.ts";
import type { HookInput, Permission } from "../hook.ts";
import { placeOf } from "./places.ts";
import { shellWrites } from "./shell-writes.ts";

const READERS = ["Read", "Grep", "Glob"];
const ALLOW: Permission = { decision: "allow", reason: "deeploop's own workspace" };

function refusal(path: string, cwd: string, { run, driving }: Attachment): Permission | undefined {
  const place = placeOf(path, cwd, run);
  if (place === "records") {
    const reason =
      `${path} is one of deeploop's records, which only deeploop writes. ` +
      `${run ? `Edit files in ${run.worktree}, and end your turn to have them measured. ` : ""}` +
      'To add to the journal, run `deeploop journal --learned "<what you learned>"`.';
    return { decision: "deny", reason };
  }
  if (place !== "checkout" || !run || !driving) return undefined;
  const twin = join(run.worktree, relative(run.root, realPath(resolve(cwd, path))));
  const reason =
    `${path} is in the user's own checkout, which stays untouched until they merge. Use ${twin} instead. ` +
    "If the user asked for this edit in their checkout, run `deeploop pause` first.";
  return { decision: "deny", reason };
}

/** Claude Code's own settings keep their prompt, wherever they are. */
function isOpen(path: string, cwd: string, { run }: Attachment): boolean {
  return (
    ["worktree", "drafts"].includes(placeOf(path, cwd, run)) &&
    !/(^|\/)\.claude(\/|$)/.test(path.replace(run?.root ?? "", ""))
  );
}

function isOpenFileCommand(command: string, cwd: string, attachment: Attachment): boolean {
  const plain = plainCommand(command, cwd);
  if (!plain) return false;
  const isWhole = (path: string): boolean => realPath(resolve(plain.cwd, path)) === attachment.run?.worktree;
  return editsOnly(plain.words, (path) => isOpen(path, plain.cwd, attachment) && !isWhole(path));
}

/** Opens the worktree and the drafts to the model, and closes the records and the user's checkout. */
export async function filePermission(input: HookInput, attachment: Attachment): Promise<Permission | undefined> {
  const { tool_name: tool = "", tool_input: given = {}, cwd } = input;
  if (tool === "Bash") {
    const command = String(given.command);
    if (isOpenFileCommand(command, cwd, attachment)) return ALLOW;
    return (await shellWrites(command, cwd)).map((path) => refusal(path, cwd, attachment)).find(Boolean);
  }
  const path = given.file_path ?? given.notebook_path ?? given.path;
  if (typeof path !== "string") return undefined;
  if (EDITORS.includes(tool)) return isOpen(path, cwd, attachment) ? ALLOW : refusal(path, cwd, attachment);
  const readable = READERS.includes(tool) && !["checkout", "elsewhere"].includes(placeOf(path, cwd, attachment.run));
  return readable ? ALLOW : undefined;
}
