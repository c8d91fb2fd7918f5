import type { SgNode } from "@ast-grep/napi";
import { lowerJavaScript } from "./javascript.ts";
import { lowerPython } from "./python.ts";
import { lowerShell } from "./shell.ts";
import { Scope, type SourceFile } from "./tree.ts";

const LOWER = { javascript: lowerJavaScript, python: lowerPython, shell: lowerShell };

export function moduleOf(file: SourceFile, root: SgNode): Scope {
  const lower = (scope: Scope) => LOWER[file.language](root, scope);
  return new Scope({
    kind: "module",
    name: "",
    file,
    text: file.text,
    line: 1,
    endLine: root.range().end.line + 1,
    lower,
  });
}
