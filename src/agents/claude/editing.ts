export const EDITORS = ["Edit", "Write", "NotebookEdit"];
/** Deleting or moving a file is an edit too, and has no tool of its own. */
export const FILE_PROGRAMS = ["cp", "mkdir", "mv", "rm", "touch"];

/** Whether a plain command's words only edit paths that are open. Other options, and `..` after a link, reach further. */
export function editsOnly([program = "", ...words]: string[], isOpen: (path: string) => boolean): boolean {
  return (
    FILE_PROGRAMS.includes(program) &&
    words.every((word) => /^-[rRfp]+$/.test(word) || (!/^-|\.\./.test(word) && isOpen(word)))
  );
}
