import { expect, test } from "vitest";
import { writeFiles } from "../support/sandbox.ts";
import { project } from "./project.ts";

test("patches are judged in name order, each on the anchor of its moment, and once in the life of a run", async () => {
  const box = project();
  const offered = box.offer(["lower a", "a", 90], ["raise b", "b", 120], ["a again", "a", 80], ["lower c", "c", 95]);
  const status = await box.json([...box.begin, ...offered]);

  expect(status).toMatchObject({ state: "finished", code: "limit", experiments: 3, best: 285, final: { final: 285 } });
  expect(box.rows().map(({ hypothesis, status }) => [hypothesis, status])).toEqual([
    ["lower a", "keep"],
    ["raise b", "discard"],
    ["lower c", "keep"],
  ]);
  expect(box.read(".deeploop/t/journal.md")).toContain("Skipped 3.patch");
  expect(box.git("status", "--porcelain")).toBe("");

  writeFiles(box.patches, { "5.patch": "--- a/src/b\n+++ b/src/b\n@@ -1 +1 @@\n-100\n+1\n" });
  expect(await box.json(["run", "--tag", "t", ...offered])).toMatchObject({ experiments: 4, best: 186 });
  expect(box.rows().at(-1).hypothesis).toBe("5");
});

test("a patch reads the same from git format-patch, and as an editor saves it", async () => {
  const box = project({}, { "src/dos": "0\r\n" });
  const subject = `Réduire ${"the cost of a ".repeat(8)}now`;
  box.write({ "src/a": "90\n", "src/dos": "-1\r\n" });
  box.git("commit", "--all", "--message", subject);
  box.git("format-patch", "-1", "--output-directory", box.patches);
  box.git("reset", "--hard", "HEAD~");
  const saved = "\uFEFFSubject: saved on Windows\r\n\r\n--- a/src/b\r\n+++ b/src/b\r\n@@ -1 +1 @@\r\n-100\r\n+90";
  writeFiles(box.patches, { "2.PATCH": saved, "notes.txt": "not a patch" });

  expect(await box.json([...box.begin, "--patches", box.patches])).toMatchObject({ best: 279 });
  expect(box.rows().map(({ hypothesis }) => hypothesis)).toEqual([subject, "saved on Windows"]);
  expect(box.git("show", "deeploop/t:src/b")).toBe("90");
});

test("what cannot start leaves no run", async () => {
  const box = project({ metric: { command: "exit 3" } });
  const codeOf = async (...args) => (await box.json(args)).error.code;
  expect(await codeOf(...box.begin, "--patches", box.dir)).toBe("no_patches");
  expect(await codeOf("run", "--plan", box.planFile, ...box.offer(["x", "a", 1]))).toBe("no_consent");
  expect(await codeOf(...box.begin, "--patches", box.patches)).toBe("baseline");
  expect(await codeOf(...box.begin, "--patches", box.patches, "--lanes", "0")).toBe("usage");
  expect(await codeOf("run", "a goal", "--patches", box.patches)).toBe("usage");
  expect(await codeOf("run")).toBe("usage");
  expect(await box.json(["list"])).toEqual([]);
});
