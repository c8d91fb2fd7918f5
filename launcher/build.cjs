// Prints one bundle and its manifest as JSON. Besides the names of entries.cjs, it takes library:PACKAGE and browser:FILE.
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { root, stamp } = require("./cache.cjs");
const { ensureDependencies } = require("./dependencies.cjs");
const { ENTRIES, INSTALLED, LIBRARIES, SPLIT } = require("./entries.cjs");
const { directAddon, precompiledTemplates, separateLazySources, separateLibraries } = require("./plugins.cjs");

/**
 * @param {string} name
 * @param {{ files: Set<string>, parts: Set<string> }} found
 * @returns {import("esbuild").BuildOptions}
 */
function optionsFor(name, found) {
  const [kind, subject = ""] = name.split(":");
  if (kind === "browser") return { entryPoints: [subject], format: "iife", minify: true };
  const node = {
    platform: /** @type {const} */ ("node"),
    format: /** @type {const} */ ("cjs"),
    target: "node20",
    external: INSTALLED,
    // Code that `vm` compiles has no `import()`.
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "packageUrl" },
    banner: { js: "(function (module, exports, require, packageUrl) {" },
    footer: { js: "})" },
  };
  if (kind === "library")
    return { ...node, stdin: { contents: `module.exports = require("${subject}")`, resolveDir: root } };
  const plugins = [separateLibraries(LIBRARIES, found.parts), precompiledTemplates(found.files), directAddon];
  if (SPLIT.includes(name)) plugins.push(separateLazySources(found.parts));
  return { ...node, entryPoints: [ENTRIES[name] ?? name], plugins };
}

/** @param {string} name */
async function build(name) {
  ensureDependencies();
  const began = Date.now();
  const launcher = fs.readdirSync(__dirname).map((file) => `launcher/${file}`);
  const found = { files: new Set(["package.json", "package-lock.json", ...launcher]), parts: new Set() };
  const { outputFiles, metafile } = await require("esbuild").build({
    absWorkingDir: root,
    bundle: true,
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: "none",
    logLevel: "error",
    ...optionsFor(name, found),
    write: false,
    metafile: true,
  });
  // The manifest and the lockfile stand for the dependencies, whose thousands of files take too long to check.
  const own = Object.keys(metafile.inputs).filter((file) => !file.split(path.sep).includes("node_modules"));
  const inputs = [...new Set([...found.files, ...own])].map((file) => {
    const stamped = stamp(file);
    const changedMeanwhile = stamped >= began && stamped <= Date.now();
    return [file, changedMeanwhile ? -1 : stamped];
  });
  const source = outputFiles[0]?.text ?? "";
  const id = createHash("sha256").update(source).digest("hex");
  return { id, inputs, parts: [...found.parts], ascii: Buffer.byteLength(source) === source.length, source };
}

build(String(process.argv[2])).then(
  (bundle) => process.stdout.write(JSON.stringify(bundle)),
  (error) => {
    console.error(`deeploop: ${error.message}`);
    process.exitCode = 1;
  },
);
