// What the launcher generates lives in the package's own folder or, where that is read-only, in the user's cache.
const fs = require("node:fs");
const path = require("node:path");

const root = path.dirname(__dirname);

/** @param {string} name */
function* places(name) {
  const file = name.replace(/[^\w.-]/g, "_");
  yield path.join(root, ".cache", file);
  const cache = process.env.XDG_CACHE_HOME || path.join(require("node:os").homedir(), ".cache");
  yield path.join(cache, "deeploop", root.replace(/\W/g, "_").slice(-200), file);
}

/**
 * The first entry by this name whose header is `valid`. An entry is a line of JSON, then its body.
 * @template Header
 * @param {string} name
 * @param {(header: Header) => boolean} valid
 * @returns {{ header: Header, body: Buffer } | undefined}
 */
function readEntry(name, valid) {
  for (const file of places(name)) {
    try {
      const bytes = fs.readFileSync(file);
      const end = bytes.indexOf("\n");
      const { size, header } = JSON.parse(bytes.toString("utf8", 0, end));
      if (bytes.length === end + 1 + size && valid(header)) return { header, body: bytes.subarray(end + 1) };
    } catch {
      // Missing or damaged: it is made again.
    }
  }
  return undefined;
}

/**
 * Replaces an entry whole, so that any number of processes may write and read it at once.
 * @param {string} name
 * @param {object} header
 * @param {Buffer} body
 */
function writeEntry(name, header, body) {
  const bytes = Buffer.concat([Buffer.from(`${JSON.stringify({ size: body.length, header })}\n`), body]);
  for (const file of places(name)) {
    const draft = `${file}.${process.pid}.tmp`;
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(draft, bytes, { mode: 0o644 });
      return fs.renameSync(draft, file);
    } catch {
      // With nowhere to write, deeploop still runs, only slower.
      if (fs.existsSync(draft)) fs.rmSync(draft);
    }
  }
}

/**
 * Changes whenever a file of the package does. Unlike the modification time, no copy or archive preserves it.
 * @param {string} file Relative to the package.
 */
function stamp(file) {
  return fs.statSync(`${root}/${file}`, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

module.exports = { root, readEntry, writeEntry, stamp };
