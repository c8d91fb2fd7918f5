import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { loadRules } from "../../src/scan/rules.ts";
import { scan } from "../../src/scan/scan.ts";
import { damaged, misshapen, resultOrRefusal } from "../support/damage.ts";
import { sandbox } from "../support/sandbox.ts";
import { folderWith, rules, scanFiles } from "./support.ts";

const LOOP = `def mend(llm, code):
    for attempt in range(3):
        errors = validate(code)
        if not errors:
            return code
        code = llm.invoke([code, errors])
`;

const pathsOf = ({ loops }) => loops.map(({ path }) => path);

test("prints a table or JSON, and names a file that does not parse", async () => {
  const box = sandbox({ "src/mend.py": LOOP, "src/broken.py": `${LOOP}\nx = = 1\n` });
  const { stdout, exitCode } = await box.cli(["scan"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/src\/mend\.py:2 .* capped-loop .* check, cap .* validate/);
  expect(stdout).toContain("Skipped src/broken.py: does not parse, at line 8\n1 agent loop in 2 files");
  expect(await box.json(["scan", "src/mend.py"])).toMatchObject({
    version: 1,
    root: join(box.repo, "src"),
    loops: [{ path: "mend.py", line: 2, kind: "capped-loop", signal: "the length of errors" }],
  });
});

test("refuses a path that does not exist, and a file in another language", async () => {
  const box = sandbox({ "main.go": "package main\n" });
  expect((await box.json(["scan", "nowhere"])).error).toMatchObject({
    code: "not_found",
    message: expect.stringMatching(/nowhere/),
  });
  expect((await box.json(["scan", "main.go"])).error).toMatchObject({
    code: "unsupported",
    message: expect.stringMatching(/Python/),
  });
});

test("respects ignore files at every level, but scans an ignored folder that is asked for", async () => {
  const names = [
    "kept.py",
    "a/kept.py",
    "a/drop.py",
    "a/old/x.py",
    "b/drop.py",
    "c/x.py",
    "node_modules/x.py",
    "env/x.py",
  ];
  const box = sandbox({
    ...Object.fromEntries([...names, ".github/x.py"].map((name) => [name, LOOP])),
    ".gitignore": "\uFEFFdrop.py\r\nold/\r\n",
    "b/.gitignore": "!drop.py\n",
    ".ignore": "/c\n",
    "env/pyvenv.cfg": "",
  });
  symlinkSync(box.repo, join(box.repo, "circle"));
  expect(pathsOf(await scan(box.repo, rules))).toEqual([".github/x.py", "a/kept.py", "b/drop.py", "kept.py"]);
  expect(pathsOf(await scan(join(box.repo, "a"), rules))).toEqual(["kept.py"]);
  expect(pathsOf(await scan(join(box.repo, "a/old"), rules))).toEqual(["x.py"]);
});

test("skips what is broken or too large in any language, but not what only the grammar rejects", async () => {
  const { skipped } = await scanFiles({
    "unclosed.ts": "function f() {\n  if (x) {\n}\n",
    "unclosed.py": "def f(:\n    pass\n",
    "unclosed.sh": "if true; then\n",
    "large.js": "x;".repeat(600_000),
    "valid.ts": 'const actual = await importOriginal<typeof import("x")>();\n',
    "valid.py": "def f():\n    x = (1 +\n2)\n    return x\n",
    "empty.py": "",
  });
  expect(skipped.map(({ path }) => path)).toEqual(["large.js", "unclosed.py", "unclosed.sh", "unclosed.ts"]);
});

test("code nested too deeply to follow is named, and the rest is scanned", async () => {
  const report = await scanFiles({ "deep.py": `${LOOP}        x = ${"llm + ".repeat(30_000)}1\n`, "mend.py": LOOP });
  expect(report).toMatchObject({
    loops: [{ path: "mend.py" }],
    skipped: [{ path: "deep.py", reason: expect.stringMatching(/too deeply/) }],
  });
});

test("code too intricate to follow is named, and the rest is scanned", async () => {
  const folder = folderWith({
    "endless.js": `// openai\nwhile (x) review(${"a".repeat(70)}());\n`,
    "rules.yaml": "version: 1\nwords: { quiet: '(a+)+b' }\n",
    "long.sh": `source ${"a".repeat(400_000)}!\n`,
    "mend.py": LOOP,
  });
  const report = await scan(folder, loadRules([join(folder, "rules.yaml")]));
  expect(report).toMatchObject({
    loops: [{ path: "mend.py" }],
    skipped: [{ path: "endless.js", reason: expect.stringMatching(/too intricate/) }],
  });
});

test("a damaged rules file is used, or refused by name", async () => {
  const folder = folderWith({ "mend.py": LOOP });
  const file = join(folder, "rules.yaml");
  const graph = { create: "G", node: "n", edge: "e", branch: "b", cap: "limit" };
  const framework = { name: "A", mentions: ["llm"], calls: ["ask$"], command: "acme", graph, loop: { call: "L" } };
  const sound = { version: 1, frameworks: [framework], words: { check: "grumble, moan" }, runners: ["^go$"] };
  const texts = fc.oneof(
    damaged([stringify(sound)], ["&a ", "*a", "!!set ", "(?<n>a)"]),
    misshapen(sound).map((one) => stringify(one)),
  );
  const property = fc.asyncProperty(texts, async (text) => {
    writeFileSync(file, text);
    const own = await resultOrRefusal(() => loadRules([file]), "rules.yaml");
    if (own) expect(await scan(folder, own)).toMatchObject({ files: 1, skipped: [] });
  });
  await fc.assert(property, { seed: 9, numRuns: 200 });
});

test("a damaged ignore file hides nothing that it does not name", async () => {
  const folder = folderWith({ ".git/HEAD": "", "src/mend.py": LOOP });
  const property = fc.asyncProperty(
    damaged(["a[0-9].log\n!/old/\\#x\n**/dist/ \n"], ["[", "[z-a]", "[^"]),
    async (text) => {
      fc.pre(!/^[*?/ ]+$/m.test(text));
      writeFileSync(join(folder, ".gitignore"), text);
      for (const target of [folder, join(folder, "src")])
        expect(await scan(target, rules)).toMatchObject({ files: 1, skipped: [] });
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 200 });
});

test("a rules file adds a framework and a word", async () => {
  const box = sandbox({
    "app.py": "import acme\nwhile True:\n    text = acme.conjure(notes)\n    notes = grumble(text)\n",
    "acme.yaml":
      "version: 1\nframeworks:\n  - { name: Acme, mentions: [acme], calls: ['\\.conjure$'] }\nwords:\n  check: grumble\n",
  });
  expect((await scan(box.repo, rules)).loops).toEqual([]);
  expect((await box.json(["scan", "--rules", "acme.yaml"])).loops).toMatchObject([{ line: 2, framework: "Acme" }]);
});

test.each([
  ["version: 1\nframework: []\n", /Did you mean "frameworks"/],
  ["version: 1\nrunners: ['(']\n", /runners\[0\]: Invalid regular expression/],
  ["version: 1\nrunners: ['(?<n>a)', '(?<n>b)']\n", /no named group/],
  [`version: 1\nrunners: ${"[".repeat(40)}${"]".repeat(40)}`, /32 levels/],
  ["version: [1\n", /rules\.yaml: .*line 2/],
])("a bad rules file gets its cause named: %j", (text, cause) => {
  expect(() => loadRules([join(folderWith({ "rules.yaml": text }), "rules.yaml")])).toThrow(cause);
});
