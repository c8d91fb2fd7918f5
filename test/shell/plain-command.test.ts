import { execaSync } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { plainCommand } from "../../src/shell/plain-command.ts";

test("a command that counts as plain has the very words that bash gives it", () => {
  const piece = fc.constantFrom(
    ...`a é - = ~ * $ # ! { , } ' ' " " \\ \` ; & | ( >`.split(" "),
    " ",
    " ",
    "\n",
    "'$a;'",
    '"a b"',
  );
  const lines = fc.sample(fc.string({ unit: piece, minLength: 1, maxLength: 6 }), { seed: 1, numRuns: 6000 });
  const plain = [...new Set(lines)].map((line) => `show x ${line}`.trim()).filter((line) => plainCommand(line, "/"));
  expect(plain.length).toBeGreaterThan(100);
  const input = `show() { printf '%s\\1' show "$@"; printf '\\2'; }\n${plain.join("\n")}\n`;
  const said = execaSync("bash", ["--norc"], { input }).stdout.split("\x02").slice(0, -1);
  expect(plain.map((line) => [line, plainCommand(line, "/").words])).toEqual(
    said.map((words, n) => [plain[n], words.split("\x01").slice(0, -1)]),
  );
});

test("a long word that is not plain is turned down without backtracking", () => {
  expect(plainCommand(`deeploop try ${"a ".repeat(20_000)}${"a".repeat(20_000)};`, "/")).toBeUndefined();
});
