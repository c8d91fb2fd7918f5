import { posix } from "node:path";
import type { SourceFile } from "./code/tree.ts";
import type { Rules } from "./rules.ts";

const DEFINITIONS = {
  python: /^[ \t]*(?:async )?(?:def|class) (\w+)|^(\w+)(?::[^=\n]+)? ?=/gm,
  javascript:
    /^(?:export )?(?:default )?(?:abstract |async )?(?:function\*?|class|const|let|var|enum) ([\w$]+)|^[ \t]{1,4}(?:(?:public|private|protected|static|override|async) )*(#?\w+)(?:<.{0,200}>)?\((?:.{0,500}\{)?$/gm,
  shell: /^[ \t]*(?:function ([\w-]+)|([\w-]+) ?\(\))/gm,
};

const IMPORTS = {
  python: /^[ \t]*(?:from|import) ([\w.]+)/gm,
  javascript: /(?:from |require\()["']([^"'\n]+)/g,
  shell: /^[ \t]*(?:source|\.) .{0,500}?([\w.-]{1,100})["']?$/gm,
};

/** A module's name as an import gives it: `a/b.ts`, `a/b/index.ts` and `a.b` all end in `b`. */
export function segmentsOf(path: string): string[] {
  const parts = path
    .replace(/\.([cm]?[jt]sx?|py|sh|bash)$/, "")
    .split(/[/.]/)
    .filter(Boolean);
  return /^(index|__init__)$/.test(parts.at(-1) ?? "") ? parts.slice(0, -1) : parts;
}

/** The files that mention a model or reach such a file within two imports, and those that hint at one. */
export function filesNearModels(files: SourceFile[], { mentions, hints }: Rules): Set<SourceFile> {
  const near = new Set(files.filter((file) => mentions.test(file.text)));
  const stem = (file: SourceFile, path: string) => `${file.language}:${segmentsOf(path).at(-1)}`;
  const others = files
    .filter((file) => near.size > 0 && !near.has(file))
    .map((file) => ({
      file,
      imports: [...file.text.matchAll(IMPORTS[file.language])].map(([, from = ""]) => stem(file, from)),
    }));
  for (let hop = 0; hop < 2; hop++) {
    const stems = new Set([...near].map((file) => stem(file, file.path)));
    for (const { file, imports } of others) if (imports.some((name) => stems.has(name))) near.add(file);
  }
  for (const file of files) if (!near.has(file) && hints.test(file.text)) near.add(file);
  return near;
}

/** Which files seem to define each name, keyed `language:name`. It reads text alone; a file is parsed once it is chosen. */
export function indexDefinitions<File extends SourceFile>(files: File[]): Map<string, File[]> {
  const index = new Map<string, File[]>();
  for (const file of files) {
    for (const [, first, second] of file.text.matchAll(DEFINITIONS[file.language])) {
      const key = `${file.language}:${first ?? second}`;
      const list = index.get(key);
      if (!list) index.set(key, [file]);
      else if (list.at(-1) !== file) list.push(file);
    }
  }
  return index;
}

/**
 * The candidate that `from`, imported in `importer`, most likely means: the one whose path shares most of it, and then
 * the nearest. This follows aliases and re-exports without reading any configuration. None fits another's package.
 */
export function closestFile<File extends SourceFile>(
  candidates: File[],
  importer: SourceFile,
  from = ".",
): File | undefined {
  const isLocal = /^(\.|[@~#]\/)/.test(from);
  const wanted = segmentsOf(
    from.startsWith("./") || from.startsWith("../") ? posix.join(posix.dirname(importer.path), from) : from,
  );
  const home = importer.path.split("/");
  const scored = candidates.map((file) => {
    const segments = segmentsOf(file.path);
    const shared = wanted.filter((segment) => segments.includes(segment)).length;
    const nearness = file.path.split("/").findIndex((folder, depth) => folder !== home[depth]);
    return { file, shared, score: shared * 100 + (segments.at(-1) === wanted.at(-1) ? 50 : 0) + nearness };
  });
  return scored
    .filter(({ file, shared }) => file !== importer && (isLocal || shared > 0))
    .sort((a, b) => b.score - a.score)[0]?.file;
}
