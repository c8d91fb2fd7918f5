// Keeps V8's compiled code between processes, which Node does by itself only from version 22.
const { Script } = require("node:vm");
const { readEntry, writeEntry } = require("./cache.cjs");

/** V8 compiles a function when it is first called, so the cache gathers what the first few runs called. */
const LEARNING_RUNS = 4;

/**
 * @param {import("./bundles.cjs").Bundle} bundle
 * @returns {(module: object, exports: object, require: Function, packageUrl: string) => void}
 */
function compile({ name, id, source }) {
  const key = `${name}.${process.version}.v8`;
  // V8 itself checks only the length of the source.
  const cached = readEntry(key, (/** @type {{ id: string, runs: number }} */ header) => header.id === id);
  const script = new Script(source, { filename: `deeploop:${name}`, cachedData: cached?.body });
  const runs = cached && !script.cachedDataRejected ? cached.header.runs : 0;
  if (runs < LEARNING_RUNS)
    process.once("exit", () => writeEntry(key, { id, runs: runs + 1 }, script.createCachedData()));
  return script.runInThisContext();
}

module.exports = { compile };
