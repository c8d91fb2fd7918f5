const { readEntry, stamp, writeEntry } = require("./cache.cjs");

/**
 * @typedef {object} Manifest
 * @property {string} id A hash of the code.
 * @property {string} platform
 * @property {[string, number][]} inputs Each file that it was made from, with its stamp.
 * @property {string[]} parts The other bundles that it may load.
 * @property {boolean} ascii
 * @typedef {Manifest & { name: string, source: string }} Bundle
 */

const platform = `${process.platform}-${process.arch}`;

/** @param {Manifest} manifest */
const isFresh = (manifest) =>
  manifest.platform === platform && manifest.inputs.every(([file, stamped]) => stamp(file) === stamped);

/**
 * esbuild's plugins are asynchronous, so it gets a process of its own and callers need not wait for a promise.
 * @param {string} name
 * @returns {{ header: Manifest, body: Buffer }}
 */
function build(name) {
  const { status, stdout } = require("node:child_process").spawnSync(
    process.execPath,
    [`${__dirname}/build.cjs`, name],
    { cwd: __dirname, stdio: ["ignore", "pipe", "inherit"], encoding: "utf8", maxBuffer: Infinity },
  );
  if (status !== 0) throw new Error(`deeploop could not prepare "${name}". The cause is above.`);
  const { source, ...manifest } = JSON.parse(stdout);
  const entry = { header: { ...manifest, platform }, body: Buffer.from(source) };
  writeEntry(`${name}.bundle`, entry.header, entry.body);
  return entry;
}

/**
 * An entry point's bundle, made now if its sources have changed.
 * @param {string} name
 * @returns {Bundle}
 */
function bundle(name) {
  const { header, body } = readEntry(`${name}.bundle`, isFresh) ?? build(name);
  return { ...header, name, source: body.toString(header.ascii ? "latin1" : "utf8") };
}

module.exports = { bundle };
