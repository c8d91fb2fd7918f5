import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "./support.ts";

const FILES = {
  "src/a.ts": '\uFEFFconsole.log(1);\r\n\r\n// console.log(2) TODO\r\nconst x: any = "TODO";\r\n',
  "src/b é.py": "print(1)\nprint(2)",
  "README.md": "TODO\n",
};

test.each([
  [{ measure: "files" }, 3],
  [{ measure: "Lines", paths: "src" }, 5],
  [{ measure: "bytes", paths: "*.md" }, 5],
  [{ pattern: "TODO" }, 3],
  [{ pattern: "^console|TODO$", paths: "src" }, 2],
  [{ rule: "console.log($$$)" }, 1],
  [{ rule: "print($A)", paths: "**/*.py" }, 2],
  [{ rule: { kind: "predefined_type", regex: "^any$" }, paths: "**/*.ts" }, 1],
])("counts %j in the tree", async (spec, value) => {
  expect(await project(FILES).metric({ mode: "diff", ...spec })).toMatchObject({ ok: true, value });
});

test("counts and shows the change from the base", async () => {
  const box = project(FILES);
  expect((await box.metric({ mode: "diff", rubric: "Clearer" })).exhibit).toBe("(no change)");
  box.commit({ "README.md": "Done\n", "src/[new].js": "a\nb\nc\n" });
  expect((await box.metric({ mode: "diff", measure: "changed_lines" })).value).toBe(5);
  expect((await box.metric({ mode: "diff", measure: "changed_files", paths: "src" })).value).toBe(1);
  const { exhibit } = await box.metric({ mode: "diff", rubric: "Clearer", paths: "src" });
  expect(exhibit).toContain("+a\n+b\n+c");
  expect(exhibit).not.toContain("Done");
});

test("a rule that cannot be used is an error, not a count of zero", async () => {
  const { metric } = project(FILES);
  expect(await metric({ mode: "diff", rule: { kind: "no_such_kind" } })).toMatchObject({ code: "bad_eval" });
  expect(await metric({ mode: "diff", rule: "f()", paths: "*.md" })).toMatchObject({ code: "bad_eval" });
});

test("an exhibit holds output and files, follows no link, and is never empty or cut", async () => {
  const box = project({ "docs/a.md": "Hello\r\n", "../private": "not for the judge" });
  symlinkSync(join(box.dir, "private"), join(box.repo, "docs/link.md"));
  const show = (spec) => box.metric({ mode: "judge", rubric: "Clear", ...spec });
  const { exhibit } = await show({ command: 'echo "$PWD/x"; echo made > docs/b.md', files: "docs" });
  expect(exhibit).toBe("x\n\n==> docs/a.md <==\nHello\n\n==> docs/b.md <==\nmade");
  expect(await show({ files: "nothing" })).toMatchObject({ code: "no_value" });
  expect(await show({ command: "yes | head -c 200000" })).toMatchObject({ code: "too_large" });
});
