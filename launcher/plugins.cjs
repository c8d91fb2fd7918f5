// The esbuild plugins that keep start-up short.
const fs = require("node:fs");
const path = require("node:path");
const { root } = require("./cache.cjs");
const { templateOptions } = require("./template-options.cjs");

/** @typedef {import("esbuild").Plugin} Plugin */

/**
 * Leaves the packages that match out of the bundle, and notes which were asked for.
 * @param {RegExp} filter
 * @param {Set<string>} found
 * @returns {Plugin}
 */
function separateLibraries(filter, found) {
  return {
    name: "separate-libraries",
    setup(build) {
      build.onResolve({ filter }, ({ path }) => {
        found.add(`library:${path}`);
        return { path: `library:${path}`, external: true };
      });
    },
  };
}

/**
 * Leaves out each source file that is loaded with `import()`, and notes it. Its bundle has copies of its own of any
 * modules that both use, so no class or state is shared.
 * @param {Set<string>} found
 * @returns {Plugin}
 */
function separateLazySources(found) {
  return {
    name: "separate-lazy-sources",
    setup(build) {
      build.onResolve({ filter: /^\..*\.ts$/ }, (request) => {
        if (request.kind !== "dynamic-import") return undefined;
        const file = path.relative(root, path.join(request.resolveDir, request.path));
        found.add(file);
        return { path: file, external: true };
      });
    },
  };
}

/**
 * Stands in for src/base/templates.ts, so that no command loads Handlebars' compiler.
 * @param {Set<string>} inputs Gains the files and folders that were read.
 * @returns {Plugin}
 */
function precompiledTemplates(inputs) {
  function contents() {
    const folder = path.join(root, "templates");
    const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
    for (const name of [".", ...names]) inputs.add(path.join("templates", name));
    const specs = names
      .filter((name) => name.endsWith(".hbs"))
      .map((name) => {
        const source = fs.readFileSync(path.join(folder, name), "utf8");
        return `${JSON.stringify(name)}: () => (${require("handlebars").precompile(source, templateOptions(name))})`;
      });
    return `const specs = { ${specs.join(",\n")} };
      export const template = (name) => require("handlebars/runtime").template(specs[name]());`;
  }
  return {
    name: "precompiled-templates",
    setup: (build) => build.onLoad({ filter: /\/src\/base\/templates\.ts$/ }, () => ({ contents: contents() })),
  };
}

/** @type {Plugin} fs-native-extensions takes half a Node start to look for its addon. This looks once. */
const directAddon = {
  name: "direct-addon",
  setup(build) {
    build.onResolve({ filter: /\.node$/ }, () => ({ external: true }));
    build.onLoad({ filter: /\/fs-native-extensions\/binding\.js$/ }, (file) => {
      const addon = path.join(file.path, `../prebuilds/${process.platform}-${process.arch}/fs-native-extensions.node`);
      return { contents: `module.exports = require(${JSON.stringify(`./${path.relative(root, addon)}`)})` };
    });
  },
};

module.exports = { separateLibraries, separateLazySources, precompiledTemplates, directAddon };
