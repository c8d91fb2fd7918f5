// Runs deeploop's TypeScript from bundles made on first use, since no install route may run a build script.
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { bundle } = require("./bundles.cjs");
const { root } = require("./cache.cjs");
const { compile } = require("./code-cache.cjs");

const requireInstalled = createRequire(path.join(root, "package.json"));
/** @type {Map<string, { exports: any }>} */
const loaded = new Map();

/**
 * Runs an entry point of entries.cjs, once, and returns its exports.
 * @param {string} name
 */
function load(name) {
  let module = loaded.get(name);
  if (!module) {
    module = { exports: {} };
    loaded.set(name, module);
    const code = bundle(name);
    /** @param {string} id */
    const require = (id) => (code.parts.includes(id) ? load(id) : requireInstalled(id));
    compile(code)(module, module.exports, require, pathToFileURL(path.join(root, "src/base/package.ts")).href);
  }
  return module.exports;
}

/** @param {string} name An entry point that is a program. */
function launch(name) {
  try {
    load(name);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}

module.exports = { launch, load };
if (require.main === module) launch(String(process.argv.splice(2, 1)[0]));
