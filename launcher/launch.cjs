// Runs an entry point from its bundle, bundling on first use and whenever the sources change.
const fs = require("node:fs");
const path = require("node:path");

const root = path.dirname(__dirname);

/** @type {Record<string, string>} */
const entries = { cli: "src/cli/main.ts", runner: "src/cli/runner.ts" };

/** @param {string} name */
function launch(name) {
  const outfile = path.join(root, ".cache", `${name}.cjs`);
  const built = fs.statSync(outfile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = fs.readdirSync(path.join(root, "src"), { recursive: true, encoding: "utf8" });
  if (sources.some((file) => fs.statSync(path.join(root, "src", file)).mtimeMs > built)) {
    const draft = `${outfile}.${process.pid}`;
    require("esbuild").buildSync({
      entryPoints: [path.join(root, entries[name] ?? name)],
      outfile: draft,
      bundle: true,
      platform: "node",
      format: "cjs",
      logLevel: "error",
      external: ["fs-native-extensions", "@ast-grep/*", "bullmq", "ioredis", "esbuild"],
      define: {
        "import.meta.url": JSON.stringify(require("node:url").pathToFileURL(path.join(root, "src/base/package.ts"))),
      },
    });
    fs.renameSync(draft, outfile);
  }
  require(outfile);
}

module.exports = { launch };
if (require.main === module) launch(String(process.argv.splice(2, 1)[0]));
