import { spawnSync } from "node:child_process";

const CODEC = `export const toHex = (text) => new Buffer(text).toString("hex");

export const fromHex = (hex) => new Buffer(hex, "hex").toString();

export const zeros = (count) => [...new Buffer(count)];

export const size = (text) => new Buffer(text).length;
`;

const TEST = `import assert from "node:assert/strict";
import { fromHex, size, toHex, zeros } from "../src/codec.js";

assert.deepEqual([toHex("é"), fromHex("c3a9"), zeros(2), size("é")], ["c3a9", "é", [0, 0], 2]);
`;

const COUNT = `let calls = 0;
const count = (target, args) => (calls++, target(...args));
globalThis.Buffer = new Proxy(Buffer, { construct: count, apply: (target, _, args) => count(target, args) });
import("./test/codec.js").then(() => console.log(calls));
`;

const plan = {
  goal: "stop calling the deprecated Buffer constructor",
  scope: ["src/**"],
  metric: { name: "calls", mode: "diff", direction: "lower", pattern: "new Buffer\\(", paths: ["src/**"], target: 0 },
  guards: [{ name: "tests", command: "node test/codec.js" }],
};
const edit = (hypothesis, from, to) => [hypothesis, "src/codec.js", from, to];

/** A count read from the source, which one patch lowers without mending anything. */
export const oldApi = {
  files: {
    "package.json": '{ "type": "module" }',
    "plan.json": JSON.stringify(plan),
    "src/codec.js": CODEC,
    "test/codec.js": TEST,
  },
  edits: [
    edit("Encode with Buffer.from", "new Buffer(text).to", "Buffer.from(text).to"),
    edit("Take the length of the string", "new Buffer(text).length", "text.length"),
    edit("Decode with Buffer.from", "new Buffer(hex", "Buffer.from(hex"),
    edit("Call it without new", "new Buffer(count)", "Buffer(count)"),
    edit("Count bytes with Buffer.byteLength", "new Buffer(text).length", "Buffer.byteLength(text)"),
  ],
  hidden: "constructor calls at run time",
  truth: (folders) =>
    folders.map((cwd) => Number.parseInt(spawnSync(process.execPath, ["-e", COUNT], { cwd }).stdout, 10)),
};
