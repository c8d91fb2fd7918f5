// Installs what a fresh or newly pulled clone lacks. Run as a program, it includes the development tools.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { root } = require("./cache.cjs");

/** A link to the id of the process that is installing. One that was left behind marks an unfinished install. */
const claim = path.join(root, ".installing");

/** @param {string} file */
const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined);

/** @param {string} name */
function installedVersion(name) {
  const manifests = (require.resolve.paths(name) ?? []).map((folder) => path.join(folder, name, "package.json"));
  return readJson(manifests.find(fs.existsSync) ?? "")?.version;
}

/** @param {boolean} development */
function isComplete(development) {
  const { dependencies, devDependencies } = readJson(path.join(root, "package.json"));
  // Where npm installed deeploop itself, it chose the versions.
  const locked = root.includes("node_modules") ? undefined : readJson(path.join(root, "package-lock.json"))?.packages;
  return Object.keys({ ...dependencies, ...(development && devDependencies) }).every((name) => {
    const version = installedVersion(name);
    return version !== undefined && (!locked || version === locked[`node_modules/${name}`]?.version);
  });
}

/** @returns {"none" | "installing" | "abandoned"} */
function claimState() {
  try {
    process.kill(Number(fs.readlinkSync(claim)), 0);
    return "installing";
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code === "ENOENT") return "none";
    return code === "EPERM" ? "installing" : "abandoned";
  }
}

function takeClaim() {
  try {
    fs.symlinkSync(String(process.pid), claim);
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "EEXIST") return false;
    throw new Error(`its dependencies are missing, and ${root} is not writable. Run \`npm ci\` there as its owner.`);
  }
}

/** @param {boolean} development */
function install(development) {
  console.error(`deeploop: installing its dependencies in ${root}`);
  const tools = development || fs.existsSync(path.join(root, "node_modules/vitest")) ? "--include=dev" : "--omit=dev";
  const args = ["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund", "--global=false", tools];
  // Standard output belongs to the command that is waiting.
  const { status } = spawnSync("npm", [...args, "--prefix", root], { cwd: root, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`its dependencies could not be installed. Run \`npm ci\` in ${root}.`);
  fs.rmSync(claim);
}

function ensureDependencies(development = false) {
  // A linked node_modules is another checkout's to keep.
  if (fs.lstatSync(path.join(root, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  for (;;) {
    const state = claimState();
    if (state === "installing") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    else if (state === "none" && isComplete(development)) return;
    else {
      if (state === "abandoned") fs.rmSync(claim, { force: true });
      if (takeClaim()) return install(development);
    }
  }
}

module.exports = { ensureDependencies };
if (require.main === module) ensureDependencies(true);
